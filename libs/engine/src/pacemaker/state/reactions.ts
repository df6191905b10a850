import { parseBoolean, parseDuration, type OperationResult } from '@berth/model';
import { resolveBlocks } from '../config/blocks';
import type { Scene } from './scene';
import type { Unit } from './unit';

/** From mild to severe. */
const REACTIONS = [
  'ignore',
  'demote',
  'restart',
  'restart-container',
  'migrate',
  'block',
  'stop',
  'standby',
  'fence',
] as const;
export type Reaction = (typeof REACTIONS)[number];

export function worse(a: Reaction | undefined, b: Reaction): Reaction {
  return a && REACTIONS.indexOf(a) > REACTIONS.indexOf(b) ? a : b;
}

/** What the cluster does when this operation fails. */
export function reactionTo(
  scene: Scene,
  unit: Unit | undefined,
  result: Pick<OperationResult, 'name' | 'interval'>,
): Reaction {
  const { fencing } = scene.policy;
  const written = unit && configuredReaction(scene, unit, result);
  const reaction = REACTIONS.find((known) => known === written?.toLowerCase());
  if (reaction === 'fence' && !fencing) return 'stop';
  const isStop = result.name === 'stop';
  if (reaction && !(isStop && reaction === 'standby')) return reaction;
  if (unit?.blueprint.container) return 'restart-container';
  return isStop ? (fencing ? 'fence' : 'block') : 'restart';
}

/** The `on-fail` that is written down for it, if any. */
export function configuredReaction(
  { cluster: { options }, clock }: Scene,
  { blueprint: { definition } }: Unit,
  operation: Pick<OperationResult, 'name' | 'interval'>,
): string | undefined {
  const { resource, template, agent } = definition;
  const inherited = template?.operations.filter(
    (op) =>
      !resource.operations.some((own) => own.name === op.name && own.settings.role === op.settings.role),
  );
  const configured = [...(inherited ?? []), ...resource.operations].find(
    ({ name, interval, settings }) =>
      name === operation.name &&
      parseDuration(interval) === operation.interval &&
      parseBoolean(settings.enabled) !== false,
  );
  const defaults = [{ values: options.operationDefaults, blocks: options.blocks }];
  return (
    configured?.settings['on-fail'] ??
    resolveBlocks('operationDefaults', defaults, { clock, agent, operation })['on-fail']
  );
}
