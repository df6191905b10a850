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
): Values | undefined {
  const parameters: Values = {};
  const sources = [resource];
  for (const { parameters: own, blocks = [], template, parent } of sources) {
    const others = blocks.filter(({ field, values }) => field === 'parameters' && values);
    if (others.some(({ when }) => when)) return undefined;
    fillIn(parameters, own);
    for (const block of byPrecedence(others)) fillIn(parameters, block.values);
    const holders = [resources.get(template!), resources.get(parent!)];
    for (const holder of holders) if (holder && !sources.includes(holder)) sources.push(holder);
  }
  return parameters;
}

function fillIn(parameters: Values, more: Values | undefined): void {
  for (const name in more) if (!Object.hasOwn(parameters, name)) parameters[name] = more[name]!;
}
