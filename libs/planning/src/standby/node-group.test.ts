import { proxmoxCluster } from '@berth/testing';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { GROUP_LABEL, readNodeGroups } from './node-group';

const WORKERS = `apiVersion: deckhouse.io/v1
kind: NodeGroup
metadata:
  name: workers
spec:
  nodeType: CloudEphemeral
  cloudInstances:
    minPerZone: 1
    maxPerZone: 5
    zones: [east, west]
    standby: 20%
    standbyHolder:
      notHeldResources:
        cpu: 0.5
        memory: 1Gi
  nodeTemplate:
    taints:
      - key: dedicated
        value: workers
        effect: NoExecute
`;
const MASTERS = 'kind: NodeGroup\nmetadata: { name: masters }\nspec: { nodeType: Static }\n';

const cluster = proxmoxCluster({
  on: { pve1: [], pve2: [] },
  nodes: { pve2: { attributes: { [GROUP_LABEL]: 'workers' } } },
});
const read = (manifest) => readNodeGroups(manifest, cluster);

describe('a NodeGroup manifest', () => {
  it('becomes a pool of the nodes that have its label', () => {
    expect(read(WORKERS).pools).toEqual([
      {
        name: 'workers',
        nodes: ['pve2'],
        elastic: true,
        minPerZone: 1,
        maxPerZone: 5,
        zones: ['east', 'west'],
        standby: '20%',
        leftFree: { cpu: '0.5', memory: '1Gi' },
        taints: [{ key: 'dedicated', value: 'workers', effect: 'NoExecute' }],
      },
    ]);
  });

  it.each([
    ['with a byte order mark and Windows line ends', `\uFEFF${WORKERS.replaceAll('\n', '\r\n')}`],
    ['between empty documents', `---\n# pools\n---\n${WORKERS}---\n`],
    ['with its numbers quoted', WORKERS.replace('maxPerZone: 5', 'maxPerZone: "5"')],
    ['as JSON', JSON.stringify(parse(WORKERS))],
    ['in a list', stringify({ kind: 'List', items: [parse(WORKERS)] })],
  ])('reads the same %s', (_, manifest) => {
    expect(read(manifest)).toEqual(read(WORKERS));
  });

  it('can hold several, of which only CloudEphemeral is elastic, among other objects', () => {
    const { pools, notes } = read([WORKERS, MASTERS, 'kind: Secret\n'].join('---\n'));
    expect(pools.map(({ elastic }) => elastic)).toEqual([true, false]);
    expect(notes).toEqual(['An object of kind "Secret" was skipped.']);
  });

  it('says so where its type cancels its standby', () => {
    expect(read(WORKERS.replace('CloudEphemeral', 'Cloud')).notes).toEqual([
      expect.stringContaining('nodeType is "Cloud"'),
    ]);
  });

  it.each([
    ['', 'holds no NodeGroup'],
    ['just words', 'no Kubernetes object'],
    ['kind: [', 'not valid YAML'],
    ['kind: *nowhere', 'not valid YAML'],
    [`${WORKERS}---\n${WORKERS}`, 'workers twice'],
    [WORKERS.replace('1Gi', '1 GB'), 'Pool workers: "1 GB" is not a memory quantity'],
    [WORKERS.replace('20%', 'many'), 'Pool workers: standby is "many"'],
    [WORKERS.replace('minPerZone: 1', 'minPerZone: 9'), 'minPerZone (9) is above maxPerZone (5)'],
    [WORKERS.replace('  nodeType: CloudEphemeral\n', ''), 'Pool workers: spec.nodeType is missing'],
  ])('is refused with its cause: %#', (manifest, cause) => {
    expect(() => read(manifest)).toThrow(cause);
  });
});
