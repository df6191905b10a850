import { acceptRisk } from '@berth/model';
import {
  diskOn,
  GiB,
  INFRASTRUCTURE,
  isoOn,
  location,
  maintain,
  pcmk,
  putRule,
  replicatedTo,
  request,
} from '@berth/testing';
import { describe, expect, it } from 'vitest';
import { advise } from '../advice/advice';
import { findGrowth } from '../standby/growth';
import { nodePoolSchema, standbySettingsSchema } from '../standby/schema';
import { blockedByPartner, context, databasePair, sketch, step } from '../test/support';
import { resilienceImpact } from './impact';
import { safeguards } from './safeguards';
import { sweep } from './sweep';

const verdictOn = (simulation, options = {}) => sweep(simulation, options, context()).verdict;
const on = { pve1: ['vm:100'], pve2: ['vm:101'], pve3: ['vm:102'] };
const withDisks = (storage, first = diskOn(storage), more = {}) => ({
  on,
  infrastructure: INFRASTRUCTURE,
  hardware: { 'vm:100': first, 'vm:101': diskOn(storage), 'vm:102': diskOn(storage) },
  ...more,
});
const onCeph = (minSize) => ({
  ...withDisks('rbd'),
  infrastructure: {
    ...INFRASTRUCTURE,
    storages: [{ id: 'rbd', shared: true, ceph: { pool: 'vms' } }],
    ceph: {
      monitors: Object.keys(on),
      osdHosts: Object.keys(on),
      pools: [{ name: 'vms', size: 2, minSize }],
    },
  },
});
const busy = { usedMemory: 45 * GiB, memory: 48 * GiB };

const FAILING = {
  'guests whose hardware was never read': [
    () => sketch({ on, options: { 'guests-run-anywhere': false } }),
    'not-checked',
    'Not checked: Berth was not told where vm:100, vm:101 and vm:102 can run. Collect',
  ],
  'a disk on one node': [
    () => sketch(withDisks('pool', diskOn('local-lvm'))),
    'ends-in-error',
    'A failure of pve1 leaves vm:100 in error.',
  ],
  'a secondary that is out of sync': [
    () => databasePair('-INFINITY'),
    'ends-in-error',
    'with no instance that can be promoted',
  ],
  'too little memory': [
    () => sketch({ on, resources: { 'vm:100': busy, 'vm:101': busy, 'vm:102': busy } }),
    'out-of-memory',
    'A failure of pve1 runs pve2 out of memory.',
  ],
  'a Ceph pool that needs every copy': [() => sketch(onCeph(2)), 'stalls', 'stalls the guests on Ceph'],
  'disarmed HA': [() => sketch({ on, options: { disarm: 'ignore' } }), undefined, 'HA is disarmed'],
  'a stopped local manager that no failure sends a guest to': [
    () =>
      sketch({
        on: { pve1: ['vm:100'], pve2: [], pve3: [] },
        nodes: { pve3: { localManagerStopped: true, lastMode: 'restart' } },
      }),
    'unprotected',
    'pve3',
  ],
  "Pacemaker's maintenance mode": [
    () => step(databasePair(), pcmk.properties({ 'maintenance-mode': true })).next,
    'unprotected',
    'maintenance',
  ],
  'a guest that is stuck on a node in maintenance': [
    () => step(sketch(blockedByPartner()), maintain('pve1')).next,
    'strands',
    'Maintenance leaves vm:100 stuck on pve1.',
  ],
};

describe.each(Object.entries(FAILING))('a cluster with %s', (_, [build, grade, message]) => {
  it('does not pass', () => {
    const verdict = verdictOn(build());
    expect(verdict).toMatchObject({
      passes: false,
      message: expect.stringContaining(message),
      ...(grade && { grade }),
    });
    expect(verdict.notSurvived + verdict.notChecked).toBeGreaterThan(0);
  });

  it('is not said to have enough nodes', () => {
    const simulation = build();
    const pool = nodePoolSchema.parse({ name: 'all', nodes: [simulation.cluster.nodes[0].name] });
    const growth = findGrowth(simulation, { pool, settings: standbySettingsSchema.parse({}) }, context(5));
    expect(['add', 'useless', 'unknown']).toContain(growth.outcome);
  });
});

describe('the verdict', () => {
  it('passes where the hardware is known to be on every node, or the administrator says so', () => {
    for (const fields of [withDisks('pool'), onCeph(1), { on }])
      expect(verdictOn(sketch(fields))).toMatchObject({ passes: true, grade: 'survives', notChecked: 0 });
    expect(verdictOn(databasePair()).passes).toBe(true);
  });

  it('gives the room that the fullest node has left after the worst failure', () => {
    expect(verdictOn(sketch({ on })).headroom).toBe(87.5);
  });

  it('says what a recovery onto a replica loses', () => {
    expect(verdictOn(sketch(withDisks('pool', replicatedTo('pve2'))))).toMatchObject({
      passes: true,
      message: expect.stringContaining('vm:100 would lose what was written since the last sync'),
    });
  });

  it('does not pass while a guest cannot leave a node in maintenance', () => {
    const stuck = step(sketch(withDisks('pool', isoOn('local'))), maintain('pve1')).next;
    expect(verdictOn(stuck).message).toContain('Maintenance leaves vm:100 stuck on pve1.');
  });

  it('is never silent in Advice about what keeps it from passing', () => {
    const codes = (name) => advise(FAILING[name][0](), context()).findings.map(({ code }) => code);
    expect(codes('guests whose hardware was never read')).toEqual(['not-checked']);
    expect(codes('disarmed HA')).toContain('hazard');
  });

  it('comes with a fix for the same failures as were tried', () => {
    const racks = Object.fromEntries(
      ['a', 'b', 'c'].map((rack, i) => [`pve${i + 1}`, { attributes: { rack } }]),
    );
    const [fix] = safeguards(
      sketch(blockedByPartner({ nodes: racks })),
      { nodes: ['pve1'], by: 'rack' },
      context(),
    ).items;
    expect(fix.after.label).toBe('Survives any one rack failure');
  });
});

describe('a draft', () => {
  const impact = (start, ...changes) => resilienceImpact(start, step(start, ...changes).next, context());

  it('is less resilient with a rule that stops a replica', () => {
    const ban = pcmk.rule('scored-location', 'ban', {
      enabled: true,
      resource: 'msl_SAPHana_HA1_HDB00',
      node: 'node2',
      score: -pcmk.INF,
    });
    expect(impact(databasePair(), ban).effect).toBe('worse');
    expect(impact(databasePair('-INFINITY'), ban).effect).toBe('worse');
  });

  it('gains nothing by stopping what a failure would strand', () => {
    expect(impact(sketch(blockedByPartner()), request('vm:100', 'disabled')).effect).toBe('same');
  });

  it('gains nothing by a statement, and something by turning an error into a wait', () => {
    const unchecked = sketch({ on, options: { 'guests-run-anywhere': false } });
    expect(impact(unchecked, { op: 'set-options', options: { 'guests-run-anywhere': true } }).effect).toBe(
      'same',
    );
    const pin = putRule(location('pin', ['vm:100'], { pve1: 0 }, { strict: true }));
    expect(impact(sketch(withDisks('pool', diskOn('local-lvm'))), pin).effect).toBe('better');
  });
});

describe('an accepted risk', () => {
  const pin = (id, ...nodes) =>
    location(`pin-${id.slice(3)}`, [id], Object.fromEntries(nodes.map((node) => [node, 0])), {
      strict: true,
    });
  const pinned = sketch({
    on,
    rules: [pin('vm:100', 'pve1')],
    resources: { 'vm:100': { comment: 'Licence server.' } },
  });
  const accept = (simulation, reason) =>
    step(simulation, acceptRisk(simulation.cluster.resources[0], reason)).next;
  const accepted = accept(pinned, 'Its dongle is in pve1.');

  it('passes, and stays visible', () => {
    expect(verdictOn(accepted)).toMatchObject({
      passes: true,
      notSurvived: 0,
      label: 'Survives, with 1 accepted risk',
      message: expect.stringContaining('The loss of vm:100 is an accepted risk.'),
      accepted: [{ resource: 'vm:100', reason: 'Its dongle is in pve1.' }],
    });
    expect(resilienceImpact(pinned, accepted, context()).effect).toBe('same');
  });

  it('hides no other loss, not even its own for lack of quorum', () => {
    expect(verdictOn(step(accepted, putRule(pin('vm:101', 'pve2'))).next).message).toBe(
      'A failure of pve2 strands vm:101.',
    );
    expect(verdictOn(accepted, { failures: 2 })).toMatchObject({ grade: 'loses-quorum', notSurvived: 3 });
  });

  it('can be withdrawn, which leaves the comment as it was', () => {
    expect(accept(accepted, null).cluster.resources[0].comment).toBe('Licence server.');
  });
});
