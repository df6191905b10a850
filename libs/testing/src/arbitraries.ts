import fc from 'fast-check';
import { GiB, proxmoxCluster } from './proxmox-cluster';
import { location, move, putRule, request, separate, together } from './shorthand';

/** Pass to `fc.assert`, so that a run is repeatable and a failure prints its seed and path. */
export const seeded = (numRuns = 200) => ({ seed: 20270101, numRuns });

const weighted = (...values) => fc.constantFrom(...values);
const someOf = (items, most) =>
  fc.shuffledSubarray(items, { minLength: 1, maxLength: Math.min(most, items.length) });
const requestedState = weighted('started', 'started', 'started', 'started', 'stopped', 'disabled', 'ignored');

const priorities = (nodes) =>
  fc
    .tuple(someOf(nodes, 3), fc.boolean())
    .map(([listed, ranked]) => Object.fromEntries(listed.map((node, i) => [node, ranked ? i : 0])));

/** A rule over the given names. It may well conflict with others. */
export function proxmoxRule(id, nodes, resources) {
  const pair = fc.shuffledSubarray(resources, { minLength: 2, maxLength: Math.min(3, resources.length) });
  return fc.oneof(
    fc
      .tuple(someOf(resources, 2), priorities(nodes), fc.boolean())
      .map(([members, listed, strict]) => location(id, members, listed, { strict })),
    pair.map((members) => together(id, ...members)),
    pair.map((members) => separate(id, ...members)),
  );
}

/** A small cluster as it might be imported: rules can be broken or dropped, and moves pending. */
export function smallProxmoxCluster({ withGroups = false } = {}) {
  return fc
    .tuple(fc.integer({ min: 3, max: 5 }), fc.integer({ min: 2, max: 9 }))
    .chain(([nodeCount, count]) => {
      const nodes = Array.from({ length: nodeCount }, (_, i) => `pve${i + 1}`);
      const ids = Array.from({ length: count }, (_, i) => `${i % 3 === 2 ? 'ct' : 'vm'}:${98 + i}`);
      const resource = fc.record({
        node: weighted(...nodes),
        state: requestedState,
        failback: weighted(true, true, false),
        memory: weighted(2 * GiB, 4 * GiB, 16 * GiB),
        group: withGroups ? weighted('group0', 'group1', 'gone', undefined) : fc.constant(undefined),
      });
      const group = (id) =>
        fc.record({
          id: fc.constant(id),
          nodes: priorities(nodes),
          restricted: fc.boolean(),
          nofailback: fc.boolean(),
        });
      return fc
        .record({
          resources: fc.array(resource, { minLength: count, maxLength: count }),
          rules: fc.array(proxmoxRule('rule', nodes, ids), { maxLength: 4 }),
          groups: withGroups ? fc.tuple(group('group0'), group('group1')) : fc.constant([]),
          options: fc.record({
            scheduler: weighted('basic', 'static', 'dynamic'),
            'rebalance-on-start': fc.boolean(),
          }),
        })
        .map(({ resources, rules, groups, options }) =>
          proxmoxCluster({
            on: Object.fromEntries(
              nodes.map((node) => [node, ids.filter((_, i) => resources[i].node === node)]),
            ),
            outsideHa: { pve1: ['vm:900'] },
            resources: Object.fromEntries(
              resources.map(({ group, ...fields }, i) => [ids[i], group ? { ...fields, group } : fields]),
            ),
            rules: rules.map((rule, i) => ({ ...rule, id: `rule${i}` })),
            groups,
            options,
          }),
        );
    });
}

/** A change that names only what the cluster has, and that can be stored. */
export function proxmoxChange(cluster) {
  const [nodes, ids] = [cluster.nodes.map(({ name }) => name), cluster.resources.map(({ id }) => id)];
  const [node, resource] = [weighted(...nodes), weighted(...ids)];
  const state = weighted('offline', 'maintenance', 'online', 'online');
  return fc.oneof(
    { weight: 4, arbitrary: fc.record({ op: fc.constant('set-node-state'), node, state }) },
    fc.tuple(resource, requestedState).map(([id, wanted]) => request(id, wanted)),
    fc.tuple(resource, node).map(([id, target]) => move(id, target)),
    weighted('rule0', 'added').chain((id) => proxmoxRule(id, nodes, ids).map(putRule)),
  );
}

/** A cluster with a few steps to take it through. */
export function proxmoxHistory(options = {}) {
  return smallProxmoxCluster(options).chain((cluster) => {
    const step = fc.record({ changes: fc.array(proxmoxChange(cluster), { maxLength: 2 }) });
    return fc.record({
      cluster: fc.constant(cluster),
      steps: fc.array(step, { minLength: 1, maxLength: 6 }),
    });
  });
}
