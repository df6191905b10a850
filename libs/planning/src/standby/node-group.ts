import { Refusal, type Cluster } from '@berth/model';
import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { nodesOf } from '../nodes';
import { checkPool } from './pools';
import { nodePoolSchema, type NodeGroups, type NodePool } from './schema';

/** The label by which Deckhouse says which group a node is in. Berth reads it as a node attribute. */
export const GROUP_LABEL = 'node.deckhouse.io/group';

const numberOrText = z.union([z.number(), z.string()]);
/** Templates often quote their numbers. */
const count = numberOrText
  .transform((value) => (/^\d+$/.test(String(value)) ? Number(value) : value))
  .nullish();
const quantity = numberOrText.transform(String).nullish();

const nodeGroupSchema = z.object({
  metadata: z.object({ name: z.string() }),
  spec: z.object({
    nodeType: z.string(),
    cloudInstances: z
      .object({
        minPerZone: count,
        maxPerZone: count,
        zones: z.array(numberOrText.transform(String)).nullish(),
        standby: count,
        standbyHolder: z
          .object({
            notHeldResources: z.object({ cpu: quantity, memory: quantity }).nullish(),
            overprovisioningRate: z.unknown().optional(),
          })
          .nullish(),
      })
      .nullish(),
    nodeTemplate: z
      .object({
        taints: z
          .array(
            z.object({ key: z.string(), value: z.coerce.string<unknown>().nullish(), effect: z.string() }),
          )
          .nullish(),
      })
      .nullish(),
  }),
});

const objectSchema = z.looseObject({ kind: z.string(), items: z.array(z.unknown()).optional() });

/** The pools in a manifest: YAML documents, JSON, or the list that `kubectl get -o yaml` prints. */
export function readNodeGroups(manifest: string, cluster: Cluster): NodeGroups {
  const notes: string[] = [];
  const pools = readDocuments(manifest)
    .flatMap(unpack)
    .flatMap((item) => {
      if (item.kind === 'NodeGroup') return [toPool(item, cluster, notes)];
      notes.push(`An object of kind "${item.kind}" was skipped.`);
      return [];
    });
  if (pools.length === 0)
    throw unreadable(['The manifest holds no NodeGroup.', ...notes.slice(0, 3)].join(' '));
  const twice = pools.find(({ name }, index) => pools.findIndex((other) => other.name === name) < index);
  if (twice) throw unreadable(`The manifest holds the NodeGroup ${twice.name} twice.`);
  return { pools, notes };
}

const unreadable = (message: string): Refusal => new Refusal('unreadable-manifest', message);

function readDocuments(manifest: string): unknown[] {
  return parseAllDocuments(manifest, { merge: true }).flatMap((document): unknown[] => {
    const [error] = document.errors;
    if (error)
      throw unreadable(`The manifest is not valid YAML: ${error.message.split('\n')[0]!.replace(/:$/, '')}.`);
    try {
      return [document.toJS() as unknown].filter((value) => value !== null);
    } catch (cause) {
      throw unreadable(`The manifest is not valid YAML: ${(cause as Error).message}.`);
    }
  });
}

function unpack(value: unknown): z.infer<typeof objectSchema>[] {
  const { data } = objectSchema.safeParse(value);
  if (!data) throw unreadable('The manifest holds something that is no Kubernetes object: it has no `kind`.');
  return data.kind.endsWith('List') ? (data.items ?? []).flatMap(unpack) : [data];
}

function toPool(item: unknown, cluster: Cluster, notes: string[]): NodePool {
  const { name } = read(nodeGroupSchema.pick({ metadata: true }), item, 'A NodeGroup').metadata;
  const { nodeType, cloudInstances: cloud, nodeTemplate } = read(nodeGroupSchema, item, `Pool ${name}`).spec;
  const { notHeldResources: leftFree, overprovisioningRate } = cloud?.standbyHolder ?? {};
  if (overprovisioningRate !== undefined) {
    notes.push(`Pool ${name}: overprovisioningRate is not used. Set what a holder leaves free instead.`);
  }
  const elastic = nodeType === 'CloudEphemeral';
  if (cloud?.standby && !elastic) {
    notes.push(`Pool ${name} has no standby, since its nodeType is "${nodeType}" and not CloudEphemeral.`);
  }
  const fields = {
    name,
    nodes: nodesOf(cluster).flatMap((node) => (node.attributes[GROUP_LABEL] === name ? [node.name] : [])),
    elastic,
    minPerZone: cloud?.minPerZone ?? 0,
    maxPerZone: cloud?.maxPerZone ?? 0,
    zones: cloud?.zones ?? [],
    standby: cloud?.standby,
    leftFree: { cpu: leftFree?.cpu ?? '0', memory: leftFree?.memory ?? '0' },
    taints: (nodeTemplate?.taints ?? []).map(({ value, ...taint }) => (value ? { ...taint, value } : taint)),
  };
  const pool = read(nodePoolSchema, fields, `Pool ${name}`);
  checkPool(pool);
  return pool;
}

function read<Value>(schema: z.ZodType<Value>, input: unknown, owner: string): Value {
  const { success, data, error } = schema.safeParse(input, { reportInput: true });
  if (success) return data;
  const { path, message, input: value } = error.issues[0]!;
  const given = value === undefined ? 'is missing' : `is ${JSON.stringify(value).slice(0, 80)} (${message})`;
  throw unreadable(`${owner}: ${path.join('.')} ${given}.`);
}
