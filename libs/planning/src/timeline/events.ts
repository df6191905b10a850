import {
  formatScore,
  INFINITY,
  isManualMove,
  pacemakerRuleMembers,
  parseScore,
  type OperationResult,
  type PacemakerCluster,
  type PacemakerNode,
  type PacemakerResource,
  type PacemakerRule,
  type TimelineEvent,
  type Values,
} from '@berth/model';
import { isEqual, pick, union } from 'es-toolkit';

/** An event with the resources that it names. */
export type Event = Omit<TimelineEvent, 'concerns'> & { resources: string[] };

const event = (kind: Event['kind'], message: string, ...resources: string[]): Event => ({
  kind,
  message,
  resources,
});

export function dcOf({ kept, nodes }: PacemakerCluster): string | null {
  return nodes.find(({ cibId }) => cibId === kept.cib?.attributes?.['dc-uuid'])?.name ?? null;
}

/** What differs between two scheduler inputs, but for failed operations. */
export function changesBetween(before: PacemakerCluster, after: PacemakerCluster): Event[] {
  const dc = dcOf(after);
  const nodes = pairs(before.nodes, after.nodes, ({ name }) => name);
  return [
    ...nodes.flatMap(([name, was, is]) => nodeEvents(name, was, is)),
    ...(before.quorate === after.quorate
      ? []
      : [event('quorum', after.quorate ? 'The cluster has quorum again.' : 'The cluster has lost quorum.')]),
    ...(dc === null || dc === dcOf(before) ? [] : [event('dc', `${dc} is now the DC.`)]),
    ...edits(before, after),
    ...nodes.flatMap(([, was, is]) => (was && is ? attributeEvents(was, is) : [])),
  ];
}

function pairs<Item>(before: Item[], after: Item[], keyOf: (item: Item) => string): [string, Item?, Item?][] {
  const [was, is] = [before, after].map((items) => new Map(items.map((item) => [keyOf(item), item])));
  return union([...was!.keys()], [...is!.keys()]).map((key) => [key, was!.get(key), is!.get(key)]);
}

function differences(before: Values = {}, after: Values = {}): [name: string, value: string | undefined][] {
  const valueIn = (values: Values, name: string) => (Object.hasOwn(values, name) ? values[name] : undefined);
  return union(Object.keys(before), Object.keys(after))
    .filter((name) => valueIn(before, name) !== valueIn(after, name))
    .map((name) => [name, valueIn(after, name)]);
}

const settings = (
  before: Values | undefined,
  after: Values | undefined,
  of: string,
  ...ids: string[]
): Event[] =>
  differences(before, after).map(([name, value]) =>
    event('edit', `${name} of ${of} was ${value === undefined ? 'removed' : `set to ${value}`}.`, ...ids),
  );

function nodeEvents(name: string, was?: PacemakerNode, is?: PacemakerNode): Event[] {
  if (!was || !is) return [event('node', `${name} was ${is ? 'added to' : 'removed from'} the cluster.`)];
  const isLeaving = ({ status }: PacemakerNode): boolean => Number(status?.attributes.shutdown) > 0;
  if (was.state === is.state)
    return isLeaving(is) && !isLeaving(was) ? [event('node', `${name} is shutting down.`)] : [];
  const messages = {
    offline: isLeaving(was) ? `${name} has shut down.` : `${name} is lost: it left without shutting down.`,
    maintenance: was.state === 'offline' ? `${name} has joined, in standby.` : `${name} is in standby.`,
    online: was.state === 'offline' ? `${name} has joined.` : `${name} is out of standby.`,
  };
  return [event('node', messages[is.state])];
}

const TOLD_OTHERWISE = /^(#|fail-count-|last-failure-|standby$|shutdown$)/;

/** Pacemaker counts each operation's failures apart, and compares their sum with the threshold. */
function failCountsOn({ status }: PacemakerNode): Values {
  const counts = new Map<string, number>();
  for (const [name, value] of Object.entries(status?.attributes ?? {})) {
    const [, id] = /^fail-count-([^#]+?)(?::\d+)?(?:#|$)/.exec(name) ?? [];
    const count = parseScore(value);
    if (id !== undefined && count) counts.set(id, Math.min((counts.get(id) ?? 0) + count, INFINITY));
  }
  return Object.fromEntries([...counts].map(([id, count]) => [id, formatScore(count)]));
}

function attributeEvents(was: PacemakerNode, is: PacemakerNode): Event[] {
  // A node that leaves loses them all.
  if (is.state === 'offline') return [];
  const failCounts = differences(failCountsOn(was), failCountsOn(is)).map(([id, count]) =>
    event(
      count ? 'failure' : 'cleanup',
      `The fail count of ${id} on ${is.name} ${count ? `is ${count}` : 'was cleared'}.`,
      id,
    ),
  );
  const others = differences(was.status?.attributes, is.status?.attributes)
    .filter(([name]) => !TOLD_OTHERWISE.test(name))
    .map(([name, value = 'gone']) => {
      const [, id] = /^master-(.+?)(?::\d+)?$/.exec(name) ?? [];
      return id === undefined
        ? event('attribute', `${name} of ${is.name} is ${value}.`)
        : event('attribute', `The promotion score of ${id} on ${is.name} is ${value}.`, id);
    });
  return [...failCounts, ...others];
}

function edits(before: PacemakerCluster, after: PacemakerCluster): Event[] {
  const [was, is] = [before.options, after.options];
  const tickets = differences(was.tickets, is.tickets).map(([name, state = 'gone']) =>
    event('edit', `The ticket ${name} is ${state}.`),
  );
  // Every edit of the configuration raises its version.
  const versionOf = ({ kept }: PacemakerCluster) =>
    pick(kept.cib?.attributes ?? {}, ['admin_epoch', 'epoch']);
  if (isEqual(versionOf(before), versionOf(after))) return tickets;
  const withoutCleanup = (properties: Values): Values => ({ ...properties, 'last-lrm-refresh': '' });
  const withoutStandby = (node?: PacemakerNode): Values => ({ ...node?.attributes, standby: '' });
  return [
    ...pairs(before.resources, after.resources, ({ id }) => id).flatMap(([id, was, is]) =>
      was && is
        ? resourceEdits(was, is, differences(before.secrets?.[id], after.secrets?.[id]))
        : [event('edit', `The resource ${id} was ${is ? 'added' : 'deleted'}.`, id)],
    ),
    ...pairs(before.rules, after.rules, ({ id }) => id).flatMap(([, was, is]) =>
      isEqual(was, is) ? [] : [event('edit', ruleEdit(was, is), ...pacemakerRuleMembers((is ?? was)!))],
    ),
    ...pairs(before.nodes, after.nodes, ({ name }) => name).flatMap(([name, was, is]) => [
      ...settings(withoutStandby(was), withoutStandby(is), name),
      ...settings(was?.utilization, is?.utilization, `the capacity of ${name}`),
    ]),
    ...settings(withoutCleanup(was.properties), withoutCleanup(is.properties), 'the cluster'),
    ...settings(was.resourceDefaults, is.resourceDefaults, 'the resource defaults'),
    ...settings(was.operationDefaults, is.operationDefaults, 'the operation defaults'),
    ...tickets,
  ];
}

/** A parameter's value may be a password, so only its name is told. */
function resourceEdits(
  was: PacemakerResource,
  is: PacemakerResource,
  parameters: [string, unknown][],
): Event[] {
  const { id } = is;
  const parts = { agent: 'agent', parent: 'group or clone', operations: 'list of operations' } as const;
  return [
    ...settings(was.meta, is.meta, id, id),
    ...settings(was.utilization, is.utilization, `the utilization of ${id}`, id),
    ...parameters.map(([name, value]) =>
      event('edit', `The parameter ${name} of ${id} was ${value === undefined ? 'removed' : 'set'}.`, id),
    ),
    ...(Object.keys(parts) as (keyof typeof parts)[])
      .filter((part) => !isEqual(was[part], is[part]))
      .map((part) => event('edit', `The ${parts[part]} of ${id} was changed.`, id)),
  ];
}

function ruleEdit(was?: PacemakerRule, is?: PacemakerRule): string {
  const rule = (is ?? was)!;
  const deed = was && is ? 'changed' : is ? 'added' : 'deleted';
  const what = isManualMove(rule) ? 'The manual move or ban' : 'The constraint';
  const gist =
    is?.type === 'scored-location' && is.resource && is.node && is.score !== undefined
      ? `: ${formatScore(is.score)} for ${is.resource} on ${is.node}`
      : '';
  return `${what} ${rule.id} was ${deed}${gist}.`;
}

const EXIT_CODES = new Map([
  [0, 'running, but not promoted'],
  [1, 'error'],
  [2, 'invalid parameter'],
  [3, 'not implemented'],
  [4, 'insufficient privileges'],
  [5, 'not installed'],
  [6, 'not configured'],
  [7, 'not running'],
  [8, 'promoted'],
  [9, 'failed while promoted'],
]);
const [PENDING, CANCELLED, TIMED_OUT] = [-1, 1, 2];
/** A probe finds out the state, so any of these is an answer. */
const STATES_FOUND = [0, 7, 8];
const DEGRADED = [190, 191];

function isFailure({ name, interval, code, expected, status }: OperationResult): boolean {
  if (status === PENDING || status === CANCELLED) return false;
  const isProbe = name === 'monitor' && interval === 0;
  return (
    status !== 0 ||
    (code !== expected && !DEGRADED.includes(code) && !(isProbe && STATES_FOUND.includes(code)))
  );
}

/** The failed operations that are not in `seen` yet, which it adds. A failure stays in the history until a cleanup. */
export function newFailures({ resources }: PacemakerCluster, seen: Set<string>): Event[] {
  return resources.flatMap(({ id, history }) =>
    history.flatMap(({ node, operations }) =>
      operations.filter(isFailure).flatMap(({ name, interval, call, code, status, at }) => {
        const key = [id, node, name, call, at].join(' ');
        if (seen.has(key)) return [];
        seen.add(key);
        const operation = name === 'monitor' && interval === 0 ? 'probe' : name;
        const cause = status === TIMED_OUT ? 'timed out' : (EXIT_CODES.get(code) ?? `exit code ${code}`);
        return [event('failure', `The ${operation} of ${id} failed on ${node}: ${cause}.`, id)];
      }),
    ),
  );
}
