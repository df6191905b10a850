import { describe, expect, test } from 'vitest';
import { simulate } from '../../simulate';
import {
  actionsOf,
  cluster,
  EMPTY,
  EXAMPLE,
  follow,
  holder,
  imported,
  INF,
  node,
  now,
  order,
  prefer,
  primitive,
  properties,
  RECORDED,
  RECORDED_RELEASES,
  rule,
  setAttribute,
  setState,
  step,
  where,
} from './sketch';

const partsOn = (explanation, name) =>
  explanation.verdicts.find((verdict) => verdict.node === name).parts.map(({ code, value }) => [code, value]);

test.each([...RECORDED, ...RECORDED_RELEASES])('decides $name as Pacemaker did', ({ files, now, steps }) => {
  let simulation = imported(files['cib.xml'], new Date(now));
  for (const { changes, expect: recorded } of steps) {
    const transition = simulation.step(changes, { now: new Date(now), agents: false });
    expect({ placement: transition.next.placement(), scores: transition.scores() }).toMatchObject(recorded);
    simulation = transition.next;
  }
});

describe('location', () => {
  test('a preference must beat stickiness, and the move names the rule that did', () => {
    const start = cluster(primitive('web', { 'resource-stickiness': 100 }));
    expect(step(start, [prefer('web', 'b', 99)]).outcome.moves).toEqual([]);
    expect(step(start, [prefer('web', 'b', 101)]).outcome.moves).toMatchObject([
      { from: 'a', to: 'b', action: 'relocate', reason: { rules: ['web-on-b'] } },
    ]);
  });

  test('a pattern passes its submatches to the attribute that gives the score', () => {
    const when = { test: 'all', of: [{ test: 'attribute', attribute: 'weight-%1', operation: 'defined' }] };
    const weights = rule('scored-location', 'weights', {
      pattern: '^vm-([[:alpha:]]+)',
      clauses: [{ scoreAttribute: 'weight-%1', when }],
    });
    const start = cluster(
      primitive('vm-red'),
      primitive('vm-blue'),
      setAttribute('c', 'weight-red', 5),
      setAttribute('b', 'weight-blue', 5),
      weights,
    );
    expect(where(start)).toEqual({ 'vm-red': 'c', 'vm-blue': 'b' });
  });

  test.each([
    [
      { operation: 'date_spec', calendar: { weekdays: '1-5', hours: '9-16' } },
      'c',
      '2030-03-06T17:00:00.000Z',
    ],
    [{ operation: 'date_spec', calendar: { weekdays: '6-7' } }, 'a', '2030-03-09T00:00:00.000Z'],
    [
      { operation: 'in_range', start: '2030-01-31', duration: { months: 3 } },
      'c',
      '2030-04-30T00:00:01.000Z',
    ],
    [{ operation: 'lt', end: '2030-060' }, 'a', undefined],
  ])('a date rule says when it next changes: %j', (date, home, changesAt) => {
    const onC = { test: 'attribute', attribute: '#uname', operation: 'eq', value: 'c' };
    const clauses = [{ score: 10, when: { test: 'all', of: [onC, { test: 'date', ...date }] } }];
    const { next, outcome } = step(cluster(primitive('job')), [
      rule('scored-location', 'timed', { resource: 'job', clauses }),
    ]);
    expect([where(next).job, outcome.changesAt]).toEqual([home, changesAt]);
    const end = Date.parse(changesAt ?? '2099-01-01');
    expect([next.holdsAt(new Date(end - 1)), next.holdsAt(new Date(end))]).toEqual([true, !changesAt]);
  });

  test('"cannot run anywhere" is explained node by node', () => {
    const { next, outcome } = step(cluster(primitive('web')), [
      properties({ 'symmetric-cluster': false }),
      prefer('web', 'a', -INF),
      prefer('web', 'b', 10),
      setState('b', 'maintenance'),
    ]);
    const codes = next.explain(['web'])[0].verdicts.map(({ refusals }) => refusals.map(({ code }) => code));
    expect(codes).toEqual([['location'], ['node-maintenance'], ['opt-in']]);
    expect(outcome.troubles).toMatchObject([{ resource: 'web', kind: 'stranded' }]);
  });
});

describe('colocation', () => {
  test("a leader inherits its dependents' wishes, each by its factor", () => {
    const start = cluster(
      primitive('db'),
      primitive('app'),
      primitive('cache'),
      follow('app', 'db', 500_000),
      follow('cache', 'app', INF),
      prefer('app', 'b', 100),
      prefer('cache', 'b', 40),
    );
    const { parts } = start.explain(['db'])[0].verdicts[1];
    expect(parts).toMatchObject([
      { partner: 'app', value: 50 },
      { partner: 'cache', value: 20 },
    ]);
    expect(parts[1].message).toContain('times 0.5');
  });

  test.each([
    [true, { db: 'b', app: 'b' }],
    [false, { db: 'a', app: '' }],
  ])('with influence %s, a follower that is banned leads to %j', (influence, expected) => {
    const start = cluster(primitive('db'), primitive('app'), follow('app', 'db', INF, { influence }));
    expect(where(step(start, [prefer('app', 'a', -INF)]).next)).toEqual(expected);
  });

  test('a chain of thousands, listed follower first, does not overflow the stack', () => {
    const ids = Array.from({ length: 8000 }, (_, i) => `r${i}`);
    const start = cluster(
      ...ids.map((id) => primitive(id)),
      ...ids.slice(1).map((id, i) => follow(ids[i], id, INF)),
      prefer('r0', 'c', 1),
    );
    expect(new Set(Object.values(where(start)))).toEqual(new Set(['c']));
    expect(start.standing().unsupported).toEqual([]);
  });
});

test('colocations that take exponential time are declined', () => {
  const resources = Array.from({ length: 30 }, (_, i) => `r${i}`);
  const apart = rule('scored-colocation', 'apart', { sets: [{ resources }], score: -INF });
  const { outcome } = step(cluster(...resources.map((id) => primitive(id))), [apart]);
  expect(outcome.unsupported).toMatchObject([{ code: 'too-complex' }]);
});

describe('capacity', () => {
  test('priority decides who gets the room, and the loser learns the numbers', () => {
    const size = { utilization: { cpu: 3 } };
    const { next } = step(EMPTY, [
      properties({ 'placement-strategy': 'utilization' }),
      node('a', { utilization: { cpu: 4 } }),
      primitive('low', size),
      primitive('high', { ...size, priority: 1 }),
    ]);
    expect(where(next)).toEqual({ low: '', high: 'a' });
    expect(next.standing().troubles[0].reasons[0].message).toBe('It needs 3 cpu, and a has 1 left.');
    expect(next.loads()[0].meters).toMatchObject([{ name: 'cpu', capacity: 4, configured: 3 }]);
  });
});

describe('actions', () => {
  test('a group stops in reverse and starts in order', () => {
    const start = cluster(
      holder('group', 'web'),
      primitive('ip', { parent: 'web' }),
      primitive('httpd', { parent: 'web' }),
    );
    expect(actionsOf(step(start, [setState('a', 'maintenance')]))).toEqual([
      'stop httpd a',
      'stop ip a',
      'start ip b',
      'start httpd b',
    ]);
  });

  test.each([
    [false, ['stop db a', 'start db c', 'restart app b']],
    [true, ['migrate db c']],
  ])('with allow-migrate %s, a move under an order gives %j', (live, expected) => {
    const start = cluster(
      primitive('db', { 'allow-migrate': live }),
      primitive('app'),
      prefer('app', 'b', 1),
      order('db', 'app'),
    );
    expect(actionsOf(step(start, [prefer('db', 'c', 1)]))).toEqual(expected);
  });

  test('what is ordered after a stopped resource stops, and says why', () => {
    const start = cluster(primitive('db'), primitive('app'), order('db', 'app'));
    const { outcome } = step(start, [{ op: 'set-resource-state', resource: 'db', state: 'stopped' }]);
    expect(outcome.troubles).toMatchObject([
      { resource: 'app', reasons: [{ code: 'order', partner: 'db' }] },
    ]);
  });

  test('everything stops when quorum is lost', () => {
    const { next, outcome } = step(cluster(primitive('web')), [
      setState('b', 'offline'),
      setState('c', 'offline'),
    ]);
    expect(where(next)).toEqual({ web: '' });
    expect(outcome).toMatchObject({ quorate: false, troubles: [{ reasons: [{ code: 'no-quorum' }] }] });
  });

  test('a quorum device lets the last of three nodes go on', () => {
    const start = cluster(primitive('web'), { op: 'set-options', options: { 'quorum-device-votes': 2 } });
    const { next, outcome } = step(start, [setState('a', 'offline'), setState('b', 'offline')]);
    expect([outcome.quorate, where(next)]).toEqual([true, { web: 'c' }]);
  });

  test('a ticket that is not granted keeps its resource down', () => {
    const start = cluster(primitive('web'), rule('ticket', 'site', { resource: 'web', ticket: 'east' }));
    expect(where(start).web).toBe('');
    expect(
      where(step(start, [{ op: 'set-options', options: { tickets: { east: 'granted' } } }]).next).web,
    ).toBe('a');
  });
});

describe('the example', () => {
  test('is at rest, and shows what the reports inherit', () => {
    const { outcome, explanations } = step(imported(EXAMPLE), [], ['reports']);
    expect(outcome).toMatchObject({ actions: [], troubles: [], unsupported: [] });
    expect(partsOn(explanations[0], 'db3')).toEqual([
      ['stickiness', 100],
      ['inherited', 250],
    ]);
  });

  test('promotes a replica before the address follows it', () => {
    const failure = step(imported(EXAMPLE), [setState('db1', 'offline')]);
    expect(actionsOf(failure)).toEqual(['promote postgres db2', 'start db-address db2']);
    expect(failure.outcome.moves).toMatchObject([{ resource: 'db-address', from: 'db1', action: 'recover' }]);
  });

  test.each([
    ['bundle', '<bundle id="box"><podman image="web"/></bundle>'],
    ['remote-node', '<primitive id="box" class="ocf" provider="pacemaker" type="remote"/>'],
  ])('is declined with a %s in it', (code, xml) => {
    const { unsupported } = imported(EXAMPLE.replace('</resources>', `${xml}</resources>`)).standing();
    expect(unsupported).toMatchObject([{ code, resources: ['box'] }]);
  });
});

test.each([
  ['before it', 100, 200, 'restart'],
  ['at a time that is not known', 100, undefined, 'restart'],
  ['after it', 300, 200, 'start'],
])('a failed migration may have reached a target that was probed %s', (_, probedAt, failedAt, action) => {
  const start = cluster(primitive('vm'), prefer('vm', 'b', INF)).cluster;
  const result = (name, call, code, more) => ({
    name,
    interval: 0,
    call,
    code,
    expected: 0,
    status: 0,
    ...more,
  });
  const history = [
    {
      node: 'a',
      operations: [
        result('migrate_to', 1, 1, { source: 'a', target: 'b', at: failedAt }),
        result('stop', 2, 0),
      ],
    },
    { node: 'b', operations: [result('monitor', 1, 7, { expected: 7, at: probedAt })] },
  ];
  const failed = simulate({ ...start, resources: [{ ...start.resources[0], history }] }, now);
  expect(actionsOf(step(failed, []))).toEqual([`${action} vm b`]);
});
