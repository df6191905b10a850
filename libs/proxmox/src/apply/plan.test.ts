import { execFileSync } from 'node:child_process';
import { preview, objectToWrite, simulate } from '@berth/engine';
import {
  fail,
  failStart,
  location,
  move,
  NOW,
  proxmoxRule,
  putRule,
  request,
  seeded,
  separate,
} from '@berth/testing';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { ApiError, AUDITOR, halfMigrated, proxmox8, proxmox9, StandIn } from '../../test/stand-in';
import { CLIENT_LIMITS, NodeClient } from '../client/node-client';
import { readSnapshot } from '../read/snapshot';
import { ruleParams } from '../wire/params';
import { commandOf } from './script';
import { CallSender } from './sender';
import { callsOf, planStep } from './plan';
import { objectToPlans } from './objections';
import { orderRuleEdits } from './rule-order';
import { undoChanges } from './calls';

const checkOn = (cluster) => (rules) => simulate({ ...cluster, rules }).standing().droppedRules;
function plan(before, changes) {
  const after = simulate(before).step(changes, { now: NOW }).next.cluster as typeof before;
  const planned = planStep({ before, changes, after }, checkOn(before));
  return { ...planned, calls: callsOf([planned]) };
}

let node: StandIn;
let client: NodeClient;
async function serve(state) {
  await stop();
  node = await StandIn.start(state);
  client = new NodeClient(node.address, node.endpoint);
}
const stop = () => Promise.all([client?.close(), node?.stop()]);
beforeEach(() => serve(proxmox9()));
afterEach(stop);

async function read() {
  const { cluster, ...rest } = await readSnapshot(node.endpoint);
  return { ...rest, cluster: { ...cluster, options: { ...cluster.options, release: node.state.haRelease } } };
}
const live = async () => (await read()).cluster;
async function objection(...changes) {
  const { cluster, ...target } = await read();
  return objectToPlans([plan(cluster, changes)], { ...target, writable: true }, cluster);
}
const commands = async (...changes) => plan(await live(), changes).calls.map((call) => commandOf(call));

async function prepare(...changes) {
  const { cluster, configuration } = await read();
  const sender = new CallSender(client, configuration);
  const send = async () => {
    for (const call of plan(cluster, changes).calls) await sender.send(call);
  };
  return { sender, send };
}
const apply = async (...changes) => (await prepare(...changes)).send();
const editHome = putRule(location('db-home', ['vm:100'], { pve1: 0 }));

describe('order', () => {
  test('stops come first, then rules, then starts, removals and moves', async () => {
    expect(
      await commands(
        move('ct:200', 'pve2'),
        { op: 'delete-resource', resource: 'vm:101' },
        { op: 'add-resource', resource: { id: 'vm:300' } },
        putRule(separate('db-apart', 'vm:100', 'vm:300')),
        { op: 'delete-rule', id: 'db-home' },
        request('vm:102', 'stopped'),
        { op: 'set-options', options: { scheduler: 'static' } },
      ),
    ).toEqual([
      'pvesh set /cluster/options --crs ha=static',
      'ha-manager set vm:102 --state stopped',
      'ha-manager add vm:300 --state stopped',
      'ha-manager rules remove db-home',
      'ha-manager rules set resource-affinity db-apart --resources vm:100,vm:300',
      'ha-manager set vm:300 --state started',
      'ha-manager remove vm:101',
      'ha-manager crm-command migrate ct:200 pve2',
    ]);
  });

  test('a running guest joins HA without being stopped', async () => {
    node.state.guests.get('vm:300')!.running = true;
    const changes = [
      { op: 'add-resource', resource: { id: 'vm:300' } },
      putRule(separate('apart', 'vm:102', 'vm:300')),
    ];
    expect((await commands(...changes))[0]).toBe('ha-manager add vm:300 --state started');
  });

  test('two rules swap members with no conflict on the way', async () => {
    await apply(putRule(location('web-home', ['vm:102'], { pve1: 0 })));
    await apply(
      putRule(location('db-home', ['vm:102'], { pve1: 0 })),
      putRule(location('web-home', ['vm:100'], { pve1: 0 })),
    );
    expect(node.state.rules.get('db-home')).toEqual({
      type: 'node-affinity',
      resources: 'vm:102',
      nodes: 'pve1',
      strict: 0,
    });
    expect(node.state.rules.get('web-home')).toEqual({
      type: 'node-affinity',
      resources: 'vm:100',
      nodes: 'pve1',
    });
  });

  test('between any two sound sets of rules, no rule is written into a conflict', async () => {
    const check = checkOn(await live());
    const ids = ['vm:100', 'vm:101', 'vm:102', 'ct:200'];
    const sound = fc
      .tuple(...['a1', 'a2', 'a3'].map((id) => proxmoxRule(id, ['pve1', 'pve2', 'pve3'], ids)))
      .filter((rules) => check(rules).length === 0);
    fc.assert(
      fc.property(sound, sound, (from, to) => {
        const rules = new Map(from.map((rule) => [rule.id, rule]));
        for (const { before, after } of orderRuleEdits(
          from,
          from.map((before, i) => ({ before, after: to[i] })),
          check,
        )) {
          if (after) rules.set(after.id, after);
          else rules.delete(before!.id);
          expect(check([...rules.values()])).not.toContain(after?.id);
        }
        expect(rules).toEqual(new Map(to.map((rule) => [rule.id, rule])));
      }),
      seeded(300),
    );
  });

  test('a group is made before its members join, and deleted after they leave', async () => {
    await serve(proxmox8());
    const changes = [
      { op: 'put-group', group: { id: 'fast', nodes: { pve1: 1 }, restricted: false, nofailback: true } },
      { op: 'set-resource', resource: 'vm:100', settings: { group: 'fast' } },
      { op: 'delete-group', id: 'db' },
    ];
    expect(await commands(...changes)).toEqual([
      'ha-manager groupadd fast --nodes pve1:1 --nofailback 1',
      'ha-manager set vm:100 --group fast',
      'ha-manager groupremove db',
    ]);
    await apply(...changes);
    expect([...node.state.groups.keys()]).toEqual(['fast']);
  });
});

describe('sending', () => {
  test('any draft that Berth accepts arrives whole, and its way back restores the cluster', async () => {
    const ids = ['vm:100', 'vm:101', 'vm:102', 'ct:200'];
    const settings = fc.record(
      {
        failback: fc.boolean(),
        maxRestart: fc.nat(2),
        comment: fc.constantFrom('a&b=ü', null),
        state: fc.constantFrom('started', 'stopped', 'ignored'),
      },
      { requiredKeys: [] },
    );
    const change = fc.oneof(
      fc
        .tuple(
          fc
            .constantFrom('db-home', 'db-apart', 'added')
            .chain((id) => proxmoxRule(id, ['pve1', 'pve2', 'pve3'], ids)),
          fc.boolean(),
        )
        .map(([rule, enabled]) => putRule({ ...rule, enabled, resources: rule.resources.toSorted() })),
      fc.record({ op: fc.constant('set-resource'), resource: fc.constantFrom(...ids), settings }),
      fc.constant({ op: 'set-options', options: { scheduler: 'static', 'auto-rebalance-margin': 20 } }),
    );
    const configOf = ({ rules, resources, options }) => ({
      options,
      rules: Object.fromEntries(rules.map((rule) => [rule.id, ruleParams(rule)])),
      resources: resources.map(({ state, failback, maxRestart, comment }) => ({
        state,
        failback,
        maxRestart,
        comment,
      })),
    });
    const origin = await live();
    await fc.assert(
      fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 5 }), async (changes) => {
        const [start, steps] = [simulate(origin), [{ changes }]];
        const { steps: results, end } = preview(start, { steps }, NOW);
        fc.pre(!objectToWrite(start, steps, results));
        const { sender, send } = await prepare(...changes);
        await send();
        const changed = await live();
        expect(configOf(changed)).toEqual(configOf(end.cluster));
        await apply(...undoChanges(sender.applied, changed));
        expect(configOf(await live())).toEqual(configOf(origin));
      }),
      seeded(15),
    );
  });

  test('each edit carries the digest of its moment, and a rule is enabled by deleting disable', async () => {
    node.state.rules.get('db-apart')!.disable = 1;
    await apply(editHome, putRule(separate('db-apart', 'vm:100', 'vm:101')));
    const [first, second] = node.writes.map(({ params }) => params);
    expect(second).toEqual({
      type: 'resource-affinity',
      resources: 'vm:100,vm:101',
      delete: 'disable',
      digest: expect.any(String),
    });
    expect(first!.digest).not.toBe(second!.digest);
  });

  test('a stale digest is drift', async () => {
    node.intercept = ({ line }) => {
      if (line.startsWith('PUT')) node.state.rules.delete('db-apart');
    };
    await expect(apply(editHome)).rejects.toMatchObject({ code: 'drift' });
    expect(node.state.rules.get('db-home')!.nodes).toBe('pve1,pve3');
  });

  test('a deletion, which takes no digest, stops at a change made since the read', async () => {
    const { send } = await prepare({ op: 'delete-rule', id: 'db-home' });
    node.state.rules.get('db-home')!.comment = 'keep this';
    await expect(send()).rejects.toThrow('Someone else has just changed db-home.');
    expect(node.writes).toEqual([]);
  });

  test('a refusal is known not to be applied, and a lost answer is not', async () => {
    node.intercept = ({ line }) => {
      if (line.startsWith('PUT')) throw new ApiError(500, 'cfs-lock error');
    };
    const refused = await prepare(editHome);
    await expect(refused.send()).rejects.toThrow('cfs-lock error');
    expect([refused.sender.applied, refused.sender.unanswered]).toEqual([[], undefined]);

    node.intercept = ({ line }, response) => line.startsWith('PUT') && Boolean(response.destroy());
    const lost = await prepare(editHome);
    await expect(lost.send()).rejects.toMatchObject({ code: 'unreachable' });
    expect(lost.sender).toMatchObject({ applied: [], unanswered: { id: 'db-home' } });
    expect(node.writes).toHaveLength(2);
  });

  test('a write that times out may yet be applied', async () => {
    const { cluster, configuration } = await readSnapshot(node.endpoint);
    const limits = { ...CLIENT_LIMITS };
    const impatient = new NodeClient(node.address, node.endpoint, limits);
    const sender = new CallSender(impatient, configuration);
    node.intercept = ({ line }) => {
      limits.timeoutMs = 100;
      return line.startsWith('PUT');
    };
    await expect(sender.send(plan(cluster, [editHome]).calls[0]!)).rejects.toMatchObject({
      code: 'timeout',
    });
    expect(sender.unanswered).toMatchObject({ id: 'db-home' });
    await impatient.close();
  });

  test('a blocked move fails, though Proxmox answers 200', async () => {
    const data = { 'blocking-resources': [{ sid: 'vm:101', cause: 'resource-affinity' }] };
    node.intercept = ({ line }, response) =>
      line.startsWith('POST') && Boolean(response.end(JSON.stringify({ data })));
    await expect(apply(move('vm:102', 'pve2'))).rejects.toThrow('vm:101 blocks the move');
  });

  test('a resource that is to stay in its rules is not purged', async () => {
    await apply({ op: 'delete-resource', resource: 'vm:100', purge: false });
    expect(node.state.rules.get('db-home')!.resources).toBe('vm:100');
  });
});

describe('what cannot be sent', () => {
  test.each([
    [fail('pve1'), 'simulated-event'],
    [failStart('vm:100', 'pve1'), 'simulated-event'],
    [{ op: 'add-node', node: { name: 'pve4' } }, 'not-sendable'],
    [{ op: 'set-resource', resource: 'vm:100', settings: { cpus: 1 } }, 'not-sendable'],
    [{ op: 'set-options', options: { 'use-location-rules': false } }, 'not-sendable'],
  ])('%o makes no call, though resources would move', async (change, code) => {
    expect(plan(await live(), [change])).toMatchObject({ calls: [], obstacles: [{ code }] });
  });

  test.each([
    [proxmox8(), putRule(separate('apart', 'vm:100', 'vm:101')), 'does not have HA rules'],
    [halfMigrated(), putRule(separate('apart', 'vm:100', 'vm:101')), 'until it has converted its groups'],
    [proxmox9('9.1.4'), { op: 'set-options', options: { scheduler: 'dynamic' } }, 'came with 9.2'],
    [
      proxmox9('9.1.4'),
      { op: 'set-resource', resource: 'vm:100', settings: { autoRebalance: false } },
      'came with 9.2',
    ],
    [
      proxmox9('9.2.5'),
      putRule(location('avoid', ['vm:102'], { pve2: 0 }, { affinity: 'negative' })),
      'came with 9.2.6',
    ],
    [Object.assign(proxmox9(), { permissions: { '/': AUDITOR } }), editHome, 'needs Sys.Console on /'],
  ])('a release or token that would refuse is found out beforehand (%#)', async (state, change, cause) => {
    await serve(state);
    expect((await objection(change))?.message).toContain(cause);
  });

  const inError = (state) => state.services.set('vm:100', { node: 'pve1', state: 'error' });
  const home = (state) => state.rules.get('db-home');
  const strictHome = (...members) =>
    putRule(location('db-home', members, { pve1: 0, pve3: 0 }, { strict: true }));
  test.each([
    ['resource-in-error', inError, request('vm:100', 'stopped')],
    ['resource-in-error', inError, { op: 'set-resource', resource: 'vm:100', settings: { maxRestart: 3 } }],
    ['invalid-comment', () => {}, putRule(location('web', ['vm:102'], { pve1: 0 }, { comment: 'one\ntwo' }))],
    [
      'unknown-resource',
      (state) => (home(state).resources = 'vm:100,vm:999'),
      { op: 'add-rule-member', id: 'db-home', resource: 'vm:102' },
    ],
    [
      'unknown-resource',
      (state) => (home(Object.assign(state, { version: '9.1.7' })).resources = 'vm:100,vm:999'),
      strictHome('vm:100', 'vm:999'),
    ],
    [
      'unknown-node',
      (state) => (home(state).nodes = 'pve1,pve9'),
      putRule(location('db-home', ['vm:100'], { pve1: 0, pve3: 0, pve9: 0 })),
    ],
    ['rule-conflict', (state) => state.rules.set('second', home(state)), strictHome('vm:100')],
  ])(
    '%s is found out beforehand, where Proxmox answers with an error (%#)',
    async (code, arrange, change) => {
      arrange(node.state);
      expect((await objection(change))?.code).toBe(code);
      await expect(apply(change)).rejects.toMatchObject({ status: 500 });
    },
  );

  test.each([
    [
      '9.2.11',
      inError,
      { op: 'set-resource', resource: 'vm:100', settings: { state: 'disabled', maxRestart: 3 } },
    ],
    ['9.2.11', (state) => (home(state).resources = 'vm:100,vm:999'), strictHome('vm:100', 'vm:999')],
    ['9.1.7', () => {}, strictHome('vm:100')],
    ['9.0.6', () => {}, { op: 'delete-resource', resource: 'vm:100', purge: false }],
  ])('but %s takes the same in the form that it needs (%#)', async (version, arrange, change) => {
    arrange(Object.assign(node.state, { version, actsAtOnce: false }));
    expect(await objection(change)).toBeUndefined();
    await apply(change);
    expect(node.writes).not.toEqual([]);
  });
});

test('a comment stays one word of text in a shell, on one line', () => {
  const unit = fc.constantFrom(...'a \'"\\$`;!*#~é\n\t\r\x1b\x03\u0085'.split(''));
  const comments = fc.sample(fc.string({ unit, minLength: 1 }), seeded(100));
  const lines = comments.map((comment) =>
    commandOf({ on: 'groups', verb: 'update', id: 'db', params: { comment }, undo: [], summary: '' }),
  );
  expect(lines.join('')).not.toMatch(/\p{Cc}/u);
  const input = ['ha-manager() { printf "%s %s\\0" "$#" "$4"; }', ...lines].join('\n');
  expect(execFileSync('bash', { input, encoding: 'utf8' })).toBe(
    comments.map((comment) => `4 ${comment}\0`).join(''),
  );
});
