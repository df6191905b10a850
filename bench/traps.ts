import { changeSchema, INFINITY, type Change } from '@berth/model';

// A victim that may run on two nodes only, and a blocker that it must avoid and that sits on the second.

const parsed = (changes: object[]): Change[] => changes.map((change) => changeSchema.parse(change));

export function proxmoxTrap(number: number, home: string, refuge: string): Change[] {
  const [victim, blocker] = [`vm:${900_000 + number}`, `vm:${910_000 + number}`];
  const rules = [
    { type: 'location', resources: [victim], nodes: { [home]: 0, [refuge]: 0 }, strict: true },
    { type: 'colocation', resources: [victim, blocker], affinity: 'separate' },
  ];
  return parsed([
    { op: 'add-resource', resource: { id: victim, node: home } },
    { op: 'add-resource', resource: { id: blocker, node: refuge } },
    ...rules.map((rule, i) => ({ op: 'put-rule', rule: { id: `trap-${number}-${i}`, ...rule } })),
  ]);
}

export function pacemakerTrap(number: number, home: string, refuge: string): Change[] {
  const [victim, blocker] = [`victim${number}`, `blocker${number}`];
  const agent = { class: 'ocf', provider: 'heartbeat', type: 'Dummy' };
  const isNot = (value: string): object => ({
    test: 'attribute',
    attribute: '#uname',
    operation: 'ne',
    value,
  });
  const elsewhere = { test: 'all', of: [isNot(home), isNot(refuge)] };
  const rules = [
    { type: 'scored-location', resource: victim, clauses: [{ score: -INFINITY, when: elsewhere }] },
    { type: 'scored-location', resource: blocker, node: refuge, score: 50 },
    { type: 'scored-colocation', resource: victim, with: blocker, score: -INFINITY, influence: false },
  ];
  return parsed([
    ...[victim, blocker].map((id) => ({ op: 'add-resource', resource: { id, kind: 'primitive', agent } })),
    ...rules.map((rule, i) => ({ op: 'put-rule', rule: { id: `trap-${number}-${i}`, ...rule } })),
  ]);
}
