import { groupSection, readGroup, sectionKeys, type Complain, type Section } from '@berth/formats';
import type { Group, ProxmoxCluster } from '@berth/model';
import type { Params } from '../wire/params';
import { allowOnly, requireOneOf, underLock } from './parameters';
import { SectionList } from './section-list';
import type { Entry, View } from './view';
import { failed, GROUPS_MIGRATED } from '../wire/wire-error';

const KEYS = sectionKeys('group');

export class GroupList extends SectionList<Group> {
  readonly name = 'groups';

  list(view: View, filters: Params): Entry[] {
    allowOnly(filters, []);
    requireGroups(view, 'index groups');
    return view.cluster.groups.map((group) => this.entry(view, group));
  }

  read(view: View, id: string): Entry {
    requireGroups(view, 'read group');
    return this.entry(view, this.get(view.cluster, id));
  }

  create(view: View, params: Params): void {
    allowOnly(params, ['group', 'type', ...KEYS.required, ...KEYS.optional]);
    requireOneOf(params, 'type', ['group']);
    const { item: group, spellings } = this.parse('group', this.idIn(params), params);
    requireGroups(view, 'create group');
    underLock(view, 'create ha group failed', () => {
      if (this.find(view.cluster, group.id)) throw failed(`ha group ID '${group.id}' already defined`);
      view.save({ changes: [{ op: 'put-group', group }], spellings });
    });
  }

  update(view: View, id: string, params: Params): void {
    allowOnly(params, ['group', 'delete', 'digest', ...KEYS.required, ...KEYS.optional]);
    requireGroups(view, 'update group');
    underLock(view, 'update ha group failed', () => {
      this.requireDigest(view, params);
      const { item: group, spellings } = this.merge(view, this.get(view.cluster, id), params, KEYS);
      view.save({ changes: [{ op: 'put-group', group }], spellings });
    });
  }

  remove(view: View, id: string, params: Params): void {
    allowOnly(params, ['group']);
    requireGroups(view, 'delete group');
    underLock(view, 'delete ha group failed', () => {
      const member = view.cluster.resources.find(({ group }) => group === id);
      if (member) throw failed(`ha group is used by service '${member.id}'`);
      if (this.find(view.cluster, id))
        view.save({ changes: [{ op: 'delete-group', id }], spellings: { [id]: null } });
    });
  }

  protected stored({ groups }: ProxmoxCluster): Group[] {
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

function requireGroups({ cluster }: View, action: string): void {
  if (cluster.options['use-location-rules']) throw failed(`cannot ${action}: ${GROUPS_MIGRATED}`);
}
