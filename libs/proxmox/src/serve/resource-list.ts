import {
  readResource,
  resourceSection,
  type Complain,
  type ResourceConfig,
  type Section,
} from '@berth/formats';
import type { Change, ProxmoxCluster } from '@berth/model';
import { settingsOf, type Params } from '../wire/params';
import { allowOnly, requireOneOf } from './parameters';
import { SectionList, type Entry, type View, type Write } from './section-list';
import { badParameters, failed } from '../wire/wire-error';

const KEYS = {
  required: [],
  optional: ['state', 'group', 'failback', 'auto-rebalance', 'max_restart', 'max_relocate', 'comment'],
};
const TYPES = ['ct', 'vm'];

export class ResourceList extends SectionList<ResourceConfig> {
  readonly name = 'resources';
  readonly failures = {
    create: 'create resource failed',
    update: 'update resource failed',
    remove: 'delete resource failed',
  };

  /** A bare number is looked up among the guests. */
  override resolve({ resources, guests }: ProxmoxCluster, sid: string): string {
    if (/^(vm|ct):\d+$/.test(sid)) return sid;
    if (!/^\d+$/.test(sid))
      throw badParameters({ sid: 'invalid format - value does not look like a valid resource ID' });
    return [...resources, ...guests].find(({ id }) => id.slice(3) === sid)?.id ?? `vm:${sid}`;
  }

  list(view: View, filters: Params): Entry[] {
    allowOnly(filters, ['type']);
    requireOneOf(filters, 'type', TYPES);
    const resources = view.cluster.resources.filter(({ kind }) => !filters.type || kind === filters.type);
    return resources.map((resource) => this.entry(view, resource));
  }

  read(view: View, id: string): Entry {
    return this.entry(view, this.get(view.cluster, id));
  }

  create({ cluster }: View, params: Params): Write {
    allowOnly(params, ['sid', 'type', ...KEYS.optional]);
    requireOneOf(params, 'type', TYPES);
    const id = this.resolve(cluster, this.idIn(params));
    const type = id.slice(0, 2);
    const { item, spellings } = this.parse(type, id.slice(3), params);
    if (params.type && params.type !== type) throw failed('types do not match');
    if (this.find(cluster, id)) throw failed(`resource ID '${id}' already defined`);
    if (!cluster.guests.some((guest) => guest.id === id)) throw failed(`unable to find the guest '${id}'`);
    return { changes: [{ op: 'add-resource', resource: { id, ...settingsOf(item) } }], spellings };
  }

  update(view: View, id: string, params: Params): Write {
    const { item, spellings } = this.merge(view, this.get(view.cluster, id), params, KEYS);
    return { changes: [{ op: 'set-resource', resource: id, settings: settingsOf(item) }], spellings };
  }

  remove({ cluster }: View, id: string, params: Params): Write {
    allowOnly(params, ['sid', 'purge']);
    requireOneOf(params, 'purge', ['0', '1']);
    if (!this.find(cluster, id)) throw failed(`cannot delete service '${id}', not HA managed!`);
    const purge = params.purge !== '0';
    const changes: Change[] = [
      ...(purge ? retirePairs(cluster, id) : []),
      { op: 'delete-resource', resource: id, purge },
    ];
    return { changes, spellings: { [id]: null } };
  }

  get(cluster: ProxmoxCluster, id: string): ResourceConfig {
    const resource = this.find(cluster, id);
    if (!resource) throw failed(`no such resource '${id}'`);
    return resource;
  }

  protected stored({ resources }: ProxmoxCluster): ResourceConfig[] {
    return resources;
  }

  protected toSection(resource: ResourceConfig): Section {
    return resourceSection(resource);
  }

  protected fromSection(section: Section, complain: Complain): ResourceConfig | undefined {
    return readResource(section, complain);
  }
}

/** Proxmox keeps a rule that is left with one member, and ignores it. Berth stores no such rule enabled. */
function retirePairs({ rules }: ProxmoxCluster, id: string): Change[] {
  return rules
    .filter(
      ({ type, enabled, resources }) =>
        type === 'colocation' && enabled && resources.length === 2 && resources.includes(id),
    )
    .map((rule) => ({ op: 'put-rule', rule: { ...rule, enabled: false } }));
}
