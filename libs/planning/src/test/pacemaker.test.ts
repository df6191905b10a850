import { simulate } from '@berth/engine';
import { importFiles } from '@berth/formats';
import { fail, move, NOW, pcmk } from '@berth/testing';
import { describe, expect, it } from 'vitest';
import { advise } from '../advice/advice';
import { planMaintenance } from '../maintenance/maintenance';
import { planRollingUpdate } from '../maintenance/rolling-update';
import { rescue } from '../rescue/rescue';
import { safeguards } from '../resilience/safeguards';
import { sweep } from '../resilience/sweep';
import { findGrowth } from '../standby/growth';
import { nodePoolSchema, standbySettingsSchema } from '../standby/schema';
import { standbyOf } from '../standby/standby';
import { context, follow, inTrouble, nodeOf, step } from './support';

const block = (tag, id, values: Record<string, string | number | boolean>) =>
  `<${tag} id="${id}">${Object.entries(values)
    .map(([name, value]) => `<nvpair id="${id}-${name}" name="${name}" value="${value}"/>`)
    .join('')}</${tag}>`;
const score = (id, resource, node, value) =>
  `<rsc_location id="${id}" rsc="${resource}" node="${node}" score="${value}"/>`;
const apart = (id, one, other) =>
  `<rsc_colocation id="${id}" rsc="${one}" with-rsc="${other}" score="-INFINITY"/>`;

/** Three nodes of 4 CPUs, with sticky resources of the given sizes, once those have started. */
function pacemaker(sizes, constraints = [], strategy = 'default', options = {}) {
  const nodes = ['alpha', 'beta', 'gamma'];
  const cib = `<cib validate-with="pacemaker-3.9" admin_epoch="0" epoch="1" num_updates="0" have-quorum="1">
    <configuration>
      <crm_config>${block('cluster_property_set', 'options', { 'stonith-enabled': false, 'placement-strategy': strategy, ...options })}</crm_config>
      <nodes>${nodes.map((name, i) => `<node id="${i + 1}" uname="${name}">${block('utilization', `${name}-size`, { cpu: 4, memory: 8192 })}</node>`).join('')}</nodes>
      <resources>${Object.entries(sizes)
        .map(
          ([id, cpu]) =>
            `<primitive id="${id}" class="ocf" provider="heartbeat" type="Dummy">${block('utilization', `${id}-size`, { cpu })}</primitive>`,
        )
        .join('')}</resources>
      <constraints>${constraints.join('')}</constraints>
      <rsc_defaults>${block('meta_attributes', 'defaults', { 'resource-stickiness': 100 })}</rsc_defaults>
    </configuration>
    <status>${nodes.map((name, i) => `<node_state id="${i + 1}" uname="${name}" in_ccm="true" crmd="online" join="member" expected="member"/>`).join('')}</status>
  </cib>`;
  return step(simulate(importFiles({ 'cib.xml': cib }).cluster, NOW)).next;
}

const homes = (placement) => Object.entries(placement).map(([id, node]) => score(`${id}-home`, id, node, 10));
const trio = () =>
  pacemaker({ a: 1, b: 1, c: 1 }, [apart('ab', 'a', 'b'), apart('ac', 'a', 'c'), apart('bc', 'b', 'c')]);

describe('planning on Pacemaker', () => {
  it('makes room for what the greedy packing strands', () => {
    const start = pacemaker(
      { one: 2, two: 2, large: 3 },
      homes({ one: 'beta', two: 'gamma', large: 'alpha' }),
      'utilization',
    );
    expect(sweep(start, {}, context()).scenarios[0]).toMatchObject({ nodes: ['alpha'], stranded: ['large'] });
    const found = rescue(start, [fail('alpha')], context());
    expect(found).toMatchObject({ outcome: 'moves', steps: [expect.anything()] });
    expect(inTrouble(follow(step(start, fail('alpha')).next, found))).toEqual([]);
  });

  it('tells too little capacity from rules that clash', () => {
    const full = rescue(pacemaker({ a: 3, b: 3, c: 3 }, [], 'utilization'), [fail('alpha')], context());
    expect(full).toMatchObject({
      outcome: 'impossible',
      rules: [],
      message: expect.stringContaining('more capacity'),
    });
    expect(rescue(trio(), [fail('alpha')], context())).toMatchObject({
      outcome: 'impossible',
      rules: ['ab', 'ac', 'bc'],
    });
    expect(safeguards(trio(), { nodes: ['alpha'] }, context()).items[0].left).toEqual([]);
  });

  it('counts lost quorum as fatal only where the cluster heeds it', () => {
    const grades = (policy) =>
      sweep(pacemaker({ web: 1 }, [], 'default', { 'no-quorum-policy': policy }), { failures: 2 }, context())
        .verdict.grade;
    expect([grades('stop'), grades('ignore')]).toEqual(['loses-quorum', 'tight']);
  });

  it('finds the ban and the preference that manual moves left behind', () => {
    const banned = pacemaker({ web: 1, db: 1 }, [score('cli-ban-web-on-beta', 'web', 'beta', '-INFINITY')]);
    const start = step(banned, move('db', 'gamma')).next;
    const { findings } = advise(start, context());
    expect(findings.map(({ code, rules }) => [code, ...rules])).toEqual([
      ['manual-move', 'cli-ban-web-on-beta'],
      ['manual-move', 'cli-prefer-db'],
    ]);
    expect(advise(findings.map(({ fixes }) => fixes[0]).reduce(follow, start), context()).findings).toEqual(
      [],
    );
  });

  it('finds constraints that no placement satisfies', () => {
    const bans = ['a', 'b'].flatMap((id) =>
      ['beta', 'gamma'].map((node) => score(`${id}-not-${node}`, id, node, '-INFINITY')),
    );
    const start = pacemaker({ a: 1, b: 1, c: 1 }, [...bans, apart('ab', 'a', 'b'), apart('ac', 'a', 'c')]);
    expect(advise(start, context()).findings[0]).toMatchObject({
      code: 'unsatisfiable',
      rules: ['a-not-beta', 'a-not-gamma', 'ab', 'b-not-beta', 'b-not-gamma'],
    });
  });

  it('says that a sticky resource does not return from standby', () => {
    const start = pacemaker({ web: 1 }, homes({ web: 'alpha' }));
    const plan = planMaintenance(start, { node: 'alpha' }, context());
    expect(plan).toMatchObject({
      commands: { enter: 'pcs node standby alpha' },
      leaving: [{ resource: 'web' }],
      notReturning: [{ resource: 'web' }],
    });
    expect(nodeOf([plan.enter, plan.leave, plan.bringBack].reduce(follow, start), 'web')).toBe('alpha');
    expect(planRollingUpdate(start, {}, context()).visits.map(({ left }) => left)).toEqual([[], [], []]);
  });

  it('does not take a new node for used because a clone runs on it', () => {
    const stuck = pacemaker({ a: 1 }, [
      '<rsc_location id="nowhere-else" rsc="a"><rule id="r" score="-INFINITY"><expression id="e" attribute="#uname" operation="ne" value="alpha"/></rule></rsc_location>',
    ]);
    const clone = [pcmk.holder('clone', 'pings'), pcmk.primitive('ping', { parent: 'pings' })];
    const question = {
      pool: nodePoolSchema.parse({ name: 'all', nodes: ['alpha'] }),
      settings: standbySettingsSchema.parse({}),
    };
    expect(findGrowth(step(stuck, ...clone).next, question, context())).toMatchObject({
      outcome: 'useless',
      rules: ['nowhere-else'],
    });
  });

  it('sizes a pool by utilization, and adds nodes to it', () => {
    const question = {
      pool: nodePoolSchema.parse({ name: 'all', nodes: ['alpha'] }),
      settings: standbySettingsSchema.parse({}),
    };
    expect(standbyOf(trio(), [question.pool], question.settings)).toMatchObject([
      { reserveCPU: '4000m', reserveMemory: '8192Mi' },
    ]);
    expect(findGrowth(trio(), question, context())).toMatchObject({ outcome: 'add', add: 1 });
  });
});

it('brings many resources back to a Pacemaker node in one step', () => {
  const ids = Array.from({ length: 12 }, (_, i) => `web${i}`);
  const start = pacemaker(
    Object.fromEntries(ids.map((id) => [id, 0])),
    homes(Object.fromEntries(ids.map((id) => [id, 'alpha']))),
  );
  const plan = planMaintenance(start, { node: 'alpha' }, context());
  const end = [plan.enter, plan.leave, plan.bringBack].reduce(follow, start);
  expect([plan.bringBack.steps.length, ids.map((id) => nodeOf(end, id))]).toEqual([
    1,
    ids.map(() => 'alpha'),
  ]);
});
