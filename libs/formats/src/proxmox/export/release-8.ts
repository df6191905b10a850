import {
  groupRuleId,
  groupRules,
  LIMITS,
  listOf,
  PROXMOX_OPTION_DEFAULTS,
  type Group,
  type LocationRule,
  type ProxmoxCluster,
  type ProxmoxOptions,
  type ProxmoxResource,
} from '@berth/model';
import { countBy, isEqual, omit, pick } from 'es-toolkit';
import { sectionId } from '../config/values';

const REBALANCE_OPTIONS = [
  'auto-rebalance',
  'auto-rebalance-threshold',
  'auto-rebalance-margin',
  'auto-rebalance-hold-duration',
  'auto-rebalance-method',
] as const;

/** The nearest cluster that Proxmox VE 8 can hold: location rules become groups, and the rest is left out. */
export function forRelease8(
  cluster: ProxmoxCluster,
  droppedRules: readonly string[],
): { cluster: ProxmoxCluster; notes: string[] } {
  const notes: string[] = [];
  const note = (text: string, items: { id: string }[]): void => {
    if (items.length > 0)
      notes.push(
        `${text}: ${listOf(
          items.map(({ id }) => id),
          Infinity,
        )}.`,
      );
  };
  const locations = cluster.rules.filter((rule) => rule.type === 'location');
  const dropped = new Set([...droppedRules, ...overlapping([...locations, ...groupRules(cluster)])]);
  const builder = new GroupBuilder(cluster);
  const converted = new Set(
    locations.filter((rule) => rule.enabled && !dropped.has(rule.id) && builder.add(rule)),
  );

  const resources = cluster.resources.map((resource): ProxmoxResource => {
    const own =
      resource.group !== undefined && !dropped.has(groupRuleId(resource.group)) ? resource.group : undefined;
    const group = builder.groupOf.get(resource.id) ?? own;
    return { ...omit(resource, ['group']), ...(group && { group }), failback: true, autoRebalance: true };
  });

  note('Written as groups', [...converted]);
  note(
    'Left out, since they are disabled, dropped or place nothing',
    locations.filter((rule) => !converted.has(rule)),
  );
  note(
    'Left without members, since they are dropped',
    cluster.groups.filter(({ id }) => dropped.has(groupRuleId(id))),
  );
  note(
    'Left out, since Proxmox VE 8 has no colocation rules',
    cluster.rules.filter(({ type }) => type === 'colocation'),
  );
  note(
    'Failback is on again, since Proxmox VE 8 can only turn it off for a group',
    cluster.resources.filter(({ failback }, i) => !failback && resources[i]!.group === undefined),
  );
  note(
    'Left out "auto-rebalance 0", which Proxmox VE 8 lacks',
    cluster.resources.filter(({ autoRebalance }) => !autoRebalance),
  );
  const options = optionsFor8(cluster.options, notes);
  return {
    cluster: { ...cluster, options, resources, rules: [], groups: [...builder.groups.values()] },
    notes,
  };
}

/** A resource has one group at most, and the manager drops all the location rules that share one. */
function overlapping(rules: LocationRule[]): string[] {
  const enabled = rules.filter(({ enabled }) => enabled);
  const counts = countBy(
    enabled.flatMap(({ resources }) => resources),
    (id) => id,
  );
  return enabled.filter(({ resources }) => resources.some((id) => counts[id]! > 1)).map(({ id }) => id);
}

function optionsFor8(options: ProxmoxOptions, notes: string[]): ProxmoxOptions {
  const noRebalancing = pick(PROXMOX_OPTION_DEFAULTS, REBALANCE_OPTIONS);
  if (!isEqual(pick(options, REBALANCE_OPTIONS), noRebalancing))
    notes.push('Left out automatic rebalancing, which Proxmox VE 8 lacks.');
  if (options.scheduler === 'dynamic')
    notes.push('Proxmox VE 8 has no dynamic scheduler, so the static one is set.');
  return {
    ...options,
    ...noRebalancing,
    scheduler: options.scheduler === 'dynamic' ? 'static' : options.scheduler,
  };
}

class GroupBuilder {
  readonly groups: Map<string, Group>;
  readonly groupOf = new Map<string, string>();
  private readonly failbacks: Map<string, boolean>;
  /** A resource may name a group that is missing, and must not join a new one by chance. */
  private readonly named: Set<string | undefined>;

  constructor(private readonly cluster: ProxmoxCluster) {
    this.groups = new Map(cluster.groups.map((group) => [group.id, group]));
    this.failbacks = new Map(
      cluster.resources.map(({ id, failback, group }) => [id, failback || group !== undefined]),
    );
    this.named = new Set(cluster.resources.map(({ group }) => group));
  }

  /** Failback belongs to the group, so members that differ in it need one each. False if the rule gives no group. */
  add(rule: LocationRule): boolean {
    const nodes = rule.affinity === 'negative' ? this.nodesBesides(rule) : rule.nodes;
    if (Object.keys(nodes).length === 0) return false;
    const { size } = this.groups;
    for (const failback of [true, false]) {
      const members = rule.resources.filter((id) => this.failbacks.get(id) === failback);
      if (members.length === 0) continue;
      const id = this.freeId(rule.id, this.groups.size > size ? '-nofailback' : '');
      this.groups.set(id, {
        id,
        nodes,
        restricted: rule.strict,
        nofailback: !failback,
        ...(rule.comment && { comment: rule.comment.replace(/[\r\n]+/g, ' ') }),
        ...(rule.unknownKeys && { unknownKeys: rule.unknownKeys }),
      });
      for (const member of members) this.groupOf.set(member, id);
    }
    return this.groups.size > size;
  }

  private nodesBesides({ nodes }: LocationRule): Group['nodes'] {
    const others = this.cluster.nodes.filter(({ name }) => !Object.hasOwn(nodes, name));
    return Object.fromEntries(others.map(({ name }) => [name, 0]));
  }

  /** A rule that came from a group gets that group's name back. */
  private freeId(ruleId: string, suffix: string): string {
    const former = ruleId.startsWith(groupRuleId('')) && sectionId.read(ruleId.slice(groupRuleId('').length));
    const stem = (former || ruleId).slice(0, LIMITS.nameLength - 20) + suffix;
    let id = stem;
    for (let n = 2; this.groups.has(id) || this.named.has(id); n++) id = `${stem}-${n}`;
    return id;
  }
}
