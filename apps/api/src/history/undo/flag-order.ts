import { type Change, type Cluster } from '@berth/model';
import { isEmptyObject, omit, pick } from 'es-toolkit';

const FLAG = 'use-location-rules';

/**
 * Proxmox allows some edits only with `use-location-rules` on, and others only with it off. This puts those
 * that it forbids now behind a switch of the flag, and then leaves the flag as `options` or the cluster has it.
 */
export function orderAroundFlag(
  cluster: Cluster,
  edits: Change[],
  options: Record<string, unknown>,
): Change[] {
  const setOptions = (options: object): Change[] =>
    isEmptyObject(options) ? [] : [{ op: 'set-options', options }];
  // Pacemaker's options hold its tags, which a rule can name.
  if (cluster.manager !== 'proxmox') return [...setOptions(options), ...edits];

  const flag = cluster.options[FLAG];
  const locationRules = new Set(cluster.rules.filter(({ type }) => type === 'location').map(({ id }) => id));
  const isForbidden = (change: Change): boolean => flagNeededBy(change, locationRules) === !flag;
  const parts = edits.flatMap(splitGuardedSettings);
  const forbidden = parts.filter(isForbidden);
  if (forbidden.length === 0) return [...edits, ...setOptions(options)];
  return [
    ...parts.filter((change) => !isForbidden(change)),
    ...setOptions({ [FLAG]: !flag }),
    ...forbidden,
    ...setOptions(FLAG in options ? omit(options, [FLAG]) : { ...options, [FLAG]: flag }),
  ];
}

function flagNeededBy(change: Change, locationRules: ReadonlySet<string>): boolean | undefined {
  switch (change.op) {
    case 'put-group':
    case 'delete-group':
      return false;
    case 'put-rule':
      return change.rule.type === 'location' || locationRules.has(change.rule.id) || undefined;
    case 'delete-rule':
      return locationRules.has(change.id) || undefined;
    case 'set-resource':
      return 'group' in change.settings ? false : 'failback' in change.settings || undefined;
    default:
      return undefined;
  }
}

/** `group` and `failback` need opposite values of the flag. */
function splitGuardedSettings(change: Change): Change[] {
  if (change.op !== 'set-resource') return [change];
  return [
    omit(change.settings, ['group', 'failback']),
    pick(change.settings, ['group']),
    pick(change.settings, ['failback']),
  ]
    .filter((settings) => !isEmptyObject(settings))
    .map((settings) => ({ ...change, settings }));
}
