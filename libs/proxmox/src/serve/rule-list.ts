import {
  readRule,
  ruleSection,
  sectionKeys,
  type Complain,
  type Properties,
  type Section,
} from '@berth/formats';
import { groupRuleId, groupRules, isSuspended, type ProxmoxCluster, type ProxmoxRule } from '@berth/model';
import { difference, omit, pick } from 'es-toolkit';
import type { Params } from '../wire/params';
import { allowOnly, itemsIn, required, requireOneOf, underLock } from './parameters';
import { SectionList } from './section-list';
import type { Entry, View, Write } from './view';
import { failed, GROUPS_NOT_MIGRATED } from '../wire/wire-error';

const KEYS = {
  'node-affinity': sectionKeys('node-affinity'),
  'resource-affinity': sectionKeys('resource-affinity'),
};
const TYPES = Object.keys(KEYS);

export class RuleList extends SectionList<ProxmoxRule> {
  readonly name = 'rules';

  list(view: View, filters: Params): Entry[] {
    allowOnly(filters, ['type', 'resource']);
    requireOneOf(filters, 'type', TYPES);
    const { type, resource } = filters;
    return shown(view.cluster)
      .map((rule, index) => ({ rule, entry: this.numbered(view, rule, index) }))
      .filter(
        ({ rule, entry }) =>
          (!type || entry.type === type) && (!resource || rule.resources.includes(resource)),
      )
      .map(({ entry }) => entry);
  }

  read(view: View, id: string): Entry {
    const rules = shown(view.cluster);
    const index = rules.findIndex((rule) => rule.id === id);
    if (index < 0) throw failed(`no such ha rule '${id}'`);
    return this.numbered(view, rules[index]!, index);
  }

  create(view: View, given: Params): void {
    const type = typeIn(given);
    allowOnly(given, ['rule', 'type', ...KEYS[type].required, ...KEYS[type].optional]);
    const params = withoutFalseDisable(given);
    const { item: rule, spellings } = this.parse(type, this.idIn(params), params);
    requireMigratedGroups(view.cluster, 'create', type);
    underLock(view, 'create ha rule failed', () => {
      if (this.find(view.cluster, rule.id)) throw failed(`HA rule '${rule.id}' already defined`);
      requireKnownNames(view.cluster, params);
      saveIfFeasible(view, rule, spellings);
    });
  }

  update(view: View, id: string, given: Params): void {
    const type = typeIn(given);
    allowOnly(given, ['rule', 'type', 'delete', 'digest', ...KEYS[type].required, ...KEYS[type].optional]);
    const params = withoutFalseDisable(given);
    requireMigratedGroups(view.cluster, 'update', type);
    underLock(view, 'update HA rules failed', () => {
      this.requireDigest(view, params);
      const before = this.find(view.cluster, id);
      if (!before) throw failed(`HA rule '${id}' does not exist`);
      if (ruleSection(before).type !== type) throw failed("unexpected property 'type'");
      // Only for rules does Proxmox stumble over these two.
      if (params.delete === '') throw failed(`Can't use string ("") as an ARRAY ref`);
      const twice = itemsIn(params.delete).find((key) => KEYS[type].optional.includes(key) && key in params);
      if (twice) throw failed(`cannot set and delete property '${twice}' at the same time!`);
      const empty = ['resources', 'nodes'].find((key) => params[key] === '');
      if (empty) throw failed(`no ${empty} were specified`);
      const { item: rule, spellings } = this.merge(view, before, params, KEYS[type]);
      requireKnownNames(view.cluster, params);
      saveIfFeasible(view, rule, spellings);
    });
  }

  remove(view: View, id: string, params: Params): void {
    allowOnly(params, ['rule']);
    underLock(view, 'delete ha rule failed', () => {
      if (this.find(view.cluster, id))
        view.save({ changes: [{ op: 'delete-rule', id }], spellings: { [id]: null } });
    });
  }

  protected stored({ rules }: ProxmoxCluster): ProxmoxRule[] {
    return rules;
  }

  protected toSection(rule: ProxmoxRule): Section {
    return ruleSection({ ...rule, resources: rule.resources.toSorted() });
  }

  protected fromSection(section: Section, complain: Complain): ProxmoxRule | undefined {
    return readRule(section, complain);
  }

  /** Its lists come back sorted. */
  protected override asStored(rule: ProxmoxRule, given: Properties): Properties {
    return { ...given, ...pick(this.toSection(rule).properties, ['resources', 'nodes']) };
  }

  private numbered(view: View, rule: ProxmoxRule, index: number): Entry {
    const causes = view.conflicts
      .filter(({ rules }) => rules.includes(rule.id))
      .map(({ message }) => message);
    return {
      ...this.entry(view, rule),
      order: index + 1,
      ...(causes.length > 0 && { errors: { resources: causes } }),
    };
  }
}

/** As on a cluster that is half migrated, groups show as rules too. */
function shown(cluster: ProxmoxCluster): ProxmoxRule[] {
  const generated = groupRules(cluster).map((rule) => ({
    comment: `Generated from HA group '${rule.id.slice(groupRuleId('').length)}'.`,
    ...rule,
  }));
  return [...cluster.rules.filter((rule) => !isSuspended(rule, cluster)), ...generated];
}

function typeIn(params: Params): keyof typeof KEYS {
  requireOneOf(params, 'type', TYPES);
  requireOneOf(params, 'affinity', ['positive', 'negative']);
  return required(params, 'type') as keyof typeof KEYS;
}

/** Proxmox discards `disable=0`, so only `delete=disable` enables a rule. */
function withoutFalseDisable(params: Params): Params {
  return params.disable === '0' ? omit(params, ['disable']) : params;
}

function requireMigratedGroups({ groups, options }: ProxmoxCluster, verb: string, type: string): void {
  if (!options['use-location-rules'] && (groups.length > 0 || type === 'node-affinity'))
    throw failed(`cannot ${verb} ha rule: ${GROUPS_NOT_MIGRATED}`);
}

/** Only what a request gives is checked, even if the rule has it already. */
function requireKnownNames(cluster: ProxmoxCluster, params: Params): void {
  const refuse = (what: string, given: string[], known: string[]): void => {
    const unknown = difference(given, known).sort();
    if (unknown.length > 0) throw failed(`cannot use ${what} ${unknown.join(', ')}.`);
  };
  refuse(
    'unmanaged resource(s)',
    itemsIn(params.resources),
    cluster.resources.map(({ id }) => id),
  );
  const nodes = itemsIn(params.nodes).map((node) => node.replace(/:\d+$/, ''));
  refuse(
    'non-existent node(s)',
    nodes,
    cluster.nodes.map(({ name }) => name),
  );
}

/** Proxmox's words come on the first line, and Berth's explanation on the next. */
function saveIfFeasible(view: View, rule: ProxmoxRule, spellings: Write['spellings']): void {
  const conflicts = view.save({ changes: [{ op: 'put-rule', rule }], spellings });
  const conflict = conflicts.find(({ rules }) => rules.includes(rule.id));
  if (conflict)
    throw failed(`400 Rule '${rule.id}' is invalid.\nresources: ${conflict.message} ${conflict.fix}`);
}
