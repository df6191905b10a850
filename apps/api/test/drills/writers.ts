import { expect } from 'vitest';
import type { Client } from '../support/client';

export const CLUSTER = '/clusters/drill';

export async function createCluster(api: Client) {
  await api.post('/clusters', { name: 'drill', manager: 'proxmox' });
  const changes = ['pve1', 'pve2', 'pve3'].map((name) => ({ op: 'add-node', node: { name } }));
  expect((await api.post(`${CLUSTER}/changes`, { changes })).body.revision).toBe(2);
}

/** Makes writes of two rows each, and remembers which were acknowledged. */
export class Ledger {
  readonly acknowledged = new Set<number>();
  readonly failures: { status: number; ms: number }[] = [];

  constructor(private next = 100) {}

  async write(api: Client) {
    const number = this.next++;
    const id = `vm:${number}`;
    const changes = [
      { op: 'add-resource', resource: { id, node: 'pve1' } },
      {
        op: 'put-rule',
        rule: { id: `home-${number}`, type: 'location', resources: [id], nodes: { pve2: 1 } },
      },
    ];
    const start = performance.now();
    const { status } = await api.post(`${CLUSTER}/changes`, { changes }).catch(() => ({ status: 0 }));
    if (status === 200) this.acknowledged.add(number);
    else this.failures.push({ status, ms: performance.now() - start });
    return status;
  }

  /** Every acknowledged write is there, no write is there by half, and history has one entry for each. */
  async audit(api: Client) {
    const { cluster, revision } = (await api.get(`${CLUSTER}/state`)).body;
    const numbers = (items) => items.map(({ id }) => Number(/\d+/.exec(id)[0]));
    const stored = new Set(numbers(cluster.resources));
    expect([...this.acknowledged].filter((number) => !stored.has(number))).toEqual([]);
    expect(new Set(numbers(cluster.rules))).toEqual(stored);
    expect(revision).toBe(stored.size + 2);

    const entries = [];
    for (let before = revision + 1; before > 1; before -= 1000)
      entries.push(...(await api.get(`${CLUSTER}/history?limit=1000&before=${before}`)).body.items);
    expect(entries.map((entry) => entry.revision)).toEqual(
      Array.from({ length: revision }, (_, i) => revision - i),
    );
  }
}
