import { parseBoolean, parseDuration, type OperationResult } from '@berth/model';
import { resolveBlocks } from '../config/blocks';
import type { ClusterState } from './cluster-state';
import type { Resource } from './resource';

/** From mild to severe. */
const ON_FAIL = [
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
export type OnFail = (typeof ON_FAIL)[number];

export function worse(a: OnFail | undefined, b: OnFail): OnFail {
  return a && ON_FAIL.indexOf(a) > ON_FAIL.indexOf(b) ? a : b;
}

/** What the cluster does when this operation fails. */
export function onFailOf(
  state: ClusterState,
  resource: Resource | undefined,
  result: Pick<OperationResult, 'name' | 'interval'>,
): OnFail {
  const { fencing } = state.properties;
  const written = resource && configuredOnFail(state, resource, result);
  const onFail = ON_FAIL.find((known) => known === written?.toLowerCase());
  if (onFail === 'fence' && !fencing) return 'stop';
  const isStop = result.name === 'stop';
  if (onFail && !(isStop && onFail === 'standby')) return onFail;
  if (resource?.spec.container) return 'restart-container';
  return isStop ? (fencing ? 'fence' : 'block') : 'restart';
}

/** The `on-fail` that is written down for it, if any. */
export function configuredOnFail(
  { cluster: { options }, clock }: ClusterState,
  { spec: { definition } }: Resource,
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
