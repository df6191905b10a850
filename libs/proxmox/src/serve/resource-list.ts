import {
  readResource,
  resourceSection,
  sectionKeys,
  type Complain,
  type ResourceConfig,
  type Section,
} from '@berth/formats';
import { proxmoxNodeNameSchema, type ProxmoxCluster } from '@berth/model';
import { settingsOf, type Params } from '../wire/params';
import { allowOnly, required, requireOneOf, underLock } from './parameters';
import { SectionList } from './section-list';
import type { Entry, View } from './view';
import { badParameters, failed, GROUPS_MIGRATED } from '../wire/wire-error';

const KEYS = sectionKeys('resource');
const TYPES = ['ct', 'vm'];

export class ResourceList extends SectionList<ResourceConfig> {
  readonly name = 'resources';

  /** A bare number is looked up among the guests. */
  override resolve(cluster: ProxmoxCluster, sid: string): string {
    if (/^\S+:\S+$/.test(sid)) return sid;
    if (!/^\d+$/.test(sid))
      throw badParameters({ sid: 'invalid format - value does not look like a valid resource ID' });
    const guest = guestNumbered(cluster, sid);
    if (!guest) throw failed(`unable to detect SID from VMID - VM/CT ${sid} does not exist`);
    return guest;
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

  create(view: View, params: Params): void {
    allowOnly(params, ['sid', 'type', ...KEYS.optional]);
    requireOneOf(params, 'type', TYPES);
    const id = this.resolve(view.cluster, this.idIn(params));
    const [type = '', number = ''] = id.split(':');
    const { item, spellings } = this.parse(type, number, params);
    if (params.type && params.type !== type) throw failed('types does not match');
    requireGroups(view, params);
    const guest = guestNumbered(view.cluster, number);
    if (!guest) throw failed(`resource '${id}' does not exist in cluster`);
    if (guest !== id)
      throw failed(
        `resource '${id}' - guest with ID ${number} is not a ${type === 'vm' ? 'VM' : 'container'}`,
      );
    underLock(view, 'create resource failed', () => {
      if (this.find(view.cluster, id)) throw failed(`resource ID '${id}' already defined`);
      view.save({ changes: [{ op: 'add-resource', resource: { id, ...settingsOf(item) } }], spellings });
    });
  }

  update(view: View, id: string, params: Params): void {
    allowOnly(params, ['sid', 'delete', 'digest', ...KEYS.optional]);
    requireGroups(view, params);
    if (params.group && !view.cluster.groups.some((group) => group.id === params.group))
      throw failed(`HA group '${params.group}' does not exist`);
    if (params.state !== 'disabled') requireNoError(view, id);
    underLock(view, 'update resources config failed', () => {
      this.requireDigest(view, params);
      const { item, spellings } = this.merge(view, this.get(view.cluster, id), params, KEYS);
      view.save({ changes: [{ op: 'set-resource', resource: id, settings: settingsOf(item) }], spellings });
    });
  }

  remove(view: View, id: string, params: Params): void {
    allowOnly(params, ['sid', 'purge']);
    requireOneOf(params, 'purge', ['0', '1']);
    if (!this.find(view.cluster, id)) throw failed(`cannot delete service '${id}', not HA managed!`);
    const change = { op: 'delete-resource', resource: id, purge: params.purge !== '0' } as const;
    underLock(view, 'delete resource failed', () =>
      view.save({ changes: [change], spellings: { [id]: null } }),
    );
  }

  /** Proxmox only queues a move, so it answers 200 even to one that its manager will not make. */
  move(view: View, sid: string, params: Params, relocate: boolean): Entry {
    allowOnly(params, ['sid', 'node']);
    const node = required(params, 'node');
    if (!proxmoxNodeNameSchema.safeParse(node).success)
      throw badParameters({ node: 'invalid format - value does not look like a valid node name' });
    if ((this.find(view.cluster, sid)?.state ?? 'ignored') === 'ignored')
      throw failed(`resource '${sid}' is not HA managed`);
    requireNoError(view, sid);
    const option = view.motion(sid).find((each) => each.node === node);
    const change = { op: 'move-resource', resource: sid, node, ...(relocate && { relocate }) } as const;
    underLock(view, 'move failed', () => {
      if (option?.blockers.length === 0) view.save({ changes: [change], spellings: {} });
    });
    const { blockers = [], along = [] } = option ?? {};
    const blocking = blockers.flatMap(({ code, partner }) => {
      if (code === 'separate') return { sid: partner, cause: 'resource-affinity' };
      return code === 'location' || code === 'priority' ? { sid, cause: 'node-affinity' } : [];
    });
    return {
      sid,
      'requested-node': node,
      ...(along.length > 0 && { 'comigrated-resources': along }),
      ...(blocking.length > 0 && { 'blocking-resources': blocking }),
    };
  }

  private get(cluster: ProxmoxCluster, id: string): ResourceConfig {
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

function guestNumbered({ resources, guests }: ProxmoxCluster, number: string): string | undefined {
  return [...resources, ...guests].find(({ id }) => id.slice(3) === number)?.id;
}

function requireGroups({ cluster }: View, { group }: Params): void {
  if (group !== undefined && cluster.options['use-location-rules'])
    throw failed(`invalid parameter 'group': ${GROUPS_MIGRATED}`);
}

function requireNoError({ cluster }: View, sid: string): void {
  if (cluster.resources.some(({ id, status }) => id === sid && status?.phase === 'error'))
    throw failed(`service '${sid}' in error state, must be disabled and fixed first`);
}
