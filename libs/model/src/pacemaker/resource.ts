import { z } from 'zod';
import { resourceFields, type RequestedState } from '../base';
import { nameSchema } from '../text';
import { sourceFields } from './block';
import { agentSchema, historySchema } from './history';
import { parseBoolean, parseRole, scoreSchema, valuesSchema, type Values } from './values';

export const operationSchema = z
  .strictObject({
    id: nameSchema.optional(),
    name: nameSchema,
    interval: nameSchema,
    settings: valuesSchema.default({}).describe('Such as `timeout`, `role` and `on-fail`.'),
    children: z.array(z.string()).optional().describe('Its own blocks, as XML with parameters masked.'),
  })
  .meta({ id: 'Operation' });
export type Operation = z.infer<typeof operationSchema>;

const pacemakerKindSchema = z.enum(['primitive', 'group', 'clone', 'bundle', 'template']);

/** One entry of a flat list in document order, where a parent comes before its children. */
export const pacemakerResourceSchema = z
  .object({
    ...resourceFields,
    kind: pacemakerKindSchema,
    parent: nameSchema.optional().describe('The group or clone that holds it.'),
    agent: agentSchema.optional(),
    template: nameSchema.optional(),
    meta: valuesSchema,
    parameters: valuesSchema.describe('Always masked.'),
    utilization: valuesSchema,
    operations: z.array(operationSchema),
    history: z.array(historySchema),
    promotionScores: z
      .object({ promoted: scoreSchema.optional(), unpromoted: z.record(nameSchema, scoreSchema) })
      .optional()
      .describe('The scores that its agent was last seen to set: when promoted, and on each node when not.'),
    sharesXml: z.boolean().optional().describe('In the imported CIB, `id-ref` ties it to another item.'),
    ...sourceFields,
  })
  .meta({ id: 'PacemakerResource' });
export type PacemakerResource = z.infer<typeof pacemakerResourceSchema>;

/** What a resource's `state` must say of its own meta attributes. */
export function pacemakerResourceState(meta: Values): RequestedState {
  if (parseBoolean(meta['is-managed']) === false) return 'ignored';
  return parseRole(meta['target-role']) === 'Stopped' ? 'stopped' : 'started';
}

export function isPromotable({ kind, meta }: PacemakerResource): boolean {
  return kind === 'clone' && parseBoolean(meta.promotable) === true;
}

/** The members of each group and clone. The top-level resources are under `undefined`. */
export function membersByParent(
  resources: readonly PacemakerResource[],
): Map<string | undefined, PacemakerResource[]> {
  const members = new Map<string | undefined, PacemakerResource[]>();
  for (const resource of resources) {
    if (!members.has(resource.parent)) members.set(resource.parent, []);
    members.get(resource.parent)!.push(resource);
  }
  return members;
}
