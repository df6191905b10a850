import { readRule, ruleSection, type Complain, type Properties, type Section } from '@berth/formats';
import { groupRules, isSuspended, type ProxmoxCluster, type ProxmoxRule } from '@berth/model';
import { omit, pick } from 'es-toolkit';
import type { Params } from '../wire/params';
import { allowOnly, required, requireOneOf } from './parameters';
import { SectionList, type Entry, type View, type Write } from './section-list';
import { failed, GROUPS_NOT_MIGRATED } from '../wire/wire-error';

const KEYS = {
  'node-affinity': {
    required: ['type', 'resources', 'nodes'],
    optional: ['strict', 'affinity', 'disable', 'comment'],
  },
  'resource-affinity': { required: ['type', 'resources', 'affinity'], optional: ['disable', 'comment'] },
};
const TYPES = Object.keys(KEYS);

export class RuleList extends SectionList<ProxmoxRule> {
  readonly name = 'rules';
  readonly failures = {
    create: 'create ha rule failed',
    update: 'update HA rules failed',
    remove: 'delete ha rule failed',
  };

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

  create({ cluster }: View, params: Params): Write {
    const type = typeIn(params);
    allowOnly(params, ['rule', ...KEYS[type].required, ...KEYS[type].optional]);
    const { item: rule, spellings } = this.parse(type, this.idIn(params), params);
    requireMigratedGroups(cluster);
    if (this.find(cluster, rule.id)) throw failed(`HA rule '${rule.id}' already defined`);
    return { changes: [{ op: 'put-rule', rule }], spellings };
  }

  update(view: View, id: string, params: Params): Write {
    const type = typeIn(params);
    requireMigratedGroups(view.cluster);
    const before = this.find(view.cluster, id);
    if (!before) throw failed(`HA rule '${id}' does not exist`);
    if (ruleSection(before).type !== type) throw failed(`cannot change the type of HA rule '${id}'`);
    const { item: rule, spellings } = this.merge(view, before, params, KEYS[type]);
    return { changes: [{ op: 'put-rule', rule }], spellings };
  }

  remove({ cluster }: View, id: string, params: Params): Write {
    allowOnly(params, ['rule']);
    return { changes: this.find(cluster, id) ? [{ op: 'delete-rule', id }] : [], spellings: { [id]: null } };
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

  /** Its lists come back sorted, and `disable=0` is not kept. */
  protected override asStored(rule: ProxmoxRule, given: Properties): Properties {
    return {
      ...omit(given, ['disable']),
      ...pick(this.toSection(rule).properties, ['resources', 'nodes', 'disable']),
    };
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
  return [...cluster.rules.filter((rule) => !isSuspended(rule, cluster)), ...groupRules(cluster)];
}

function typeIn(params: Params): keyof typeof KEYS {
  requireOneOf(params, 'type', TYPES);
  requireOneOf(params, 'affinity', ['positive', 'negative']);
  return required(params, 'type') as keyof typeof KEYS;
}

function requireMigratedGroups({ groups, options }: ProxmoxCluster): void {
  if (groups.length > 0 && !options['use-location-rules']) throw failed(GROUPS_NOT_MIGRATED);
}
