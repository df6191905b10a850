import { groupSection, readGroup, type Complain, type Section } from '@berth/formats';
import type { Group, ProxmoxCluster } from '@berth/model';
import type { Params } from '../wire/params';
import { allowOnly, requireOneOf } from './parameters';
import { SectionList, type Entry, type View, type Write } from './section-list';
import { failed, GROUPS_MIGRATED } from '../wire/wire-error';

const KEYS = { required: ['nodes'], optional: ['restricted', 'nofailback', 'comment'] };

export class GroupList extends SectionList<Group> {
  readonly name = 'groups';
  readonly failures = {
    create: 'create ha group failed',
    update: 'update ha group failed',
    remove: 'delete ha group failed',
  };

  list(view: View, filters: Params): Entry[] {
    allowOnly(filters, []);
    return this.stored(view.cluster).map((group) => this.entry(view, group));
  }

  read(view: View, id: string): Entry {
    return this.entry(view, this.get(view.cluster, id));
  }

  create({ cluster }: View, params: Params): Write {
    allowOnly(params, ['group', 'type', ...KEYS.required, ...KEYS.optional]);
    requireOneOf(params, 'type', ['group']);
    const { item: group, spellings } = this.parse('group', this.idIn(params), params);
    if (this.find(cluster, group.id)) throw failed(`ha group ID '${group.id}' already defined`);
    return { changes: [{ op: 'put-group', group }], spellings };
  }

  update(view: View, id: string, params: Params): Write {
    const { item: group, spellings } = this.merge(view, this.get(view.cluster, id), params, KEYS);
    return { changes: [{ op: 'put-group', group }], spellings };
  }

  remove({ cluster }: View, id: string, params: Params): Write {
    allowOnly(params, ['group']);
    return { changes: this.find(cluster, id) ? [{ op: 'delete-group', id }] : [], spellings: { [id]: null } };
  }

  protected stored({ groups, options }: ProxmoxCluster): Group[] {
    if (groups.length === 0 && options['use-location-rules']) throw failed(GROUPS_MIGRATED);
    return groups;
  }

  protected toSection(group: Group): Section {
    return groupSection(group);
  }

  protected fromSection(section: Section, complain: Complain): Group | undefined {
    return readGroup(section, complain);
  }

  private get(cluster: ProxmoxCluster, id: string): Group {
    const group = this.find(cluster, id);
    if (!group) throw failed(`no such ha group '${id}'`);
    return group;
  }
}
