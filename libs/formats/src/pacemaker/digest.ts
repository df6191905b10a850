import { createHash } from 'node:crypto';
import { byPrecedence, compareText, type PacemakerResource, type Values } from '@berth/model';
import { escapeXml } from './xml';

/** Pacemaker's fingerprint of the parameters that an operation ran with. */
export function digestOf(parameters: Values): string {
  const attributes = Object.entries(parameters)
    .filter(([name]) => name !== 'id' && name !== 'crm_feature_set')
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, value]) => ` ${name}="${escapeXml(value)}"`);
  return createHash('md5')
    .update(` <parameters${attributes.join('')}/>\n`)
    .digest('hex');
}

/** The parameters of a primitive, with those it inherits. Undefined if they depend on a condition. */
export function effectiveParameters(
  resource: PacemakerResource,
  resources: ReadonlyMap<string, PacemakerResource>,
  secrets: ReadonlyMap<string, Values>,
): Values | undefined {
  let parameters: Values = {};
  const pending = [resource];
  for (const source of pending) {
    const blocks = source.blocks?.filter(({ field }) => field === 'parameters') ?? [];
    if (blocks.some(({ when }) => when)) return undefined;
    const others = byPrecedence(blocks.filter(({ values }) => values));
    for (const { id } of [source, ...others]) parameters = { ...secrets.get(id), ...parameters };
    for (const id of [source.template, source.parent]) {
      const next = id === undefined ? undefined : resources.get(id);
      if (next && !pending.includes(next)) pending.push(next);
    }
  }
  return parameters;
}
