import { groupRuleId, type Cluster, type PacemakerCluster, type ProxmoxCluster } from '@berth/model';
import { Button } from '@mantine/core';
import { IconSearchOff } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useCloseEditor, useCluster } from '../cluster';
import { GroupEditor } from '../features/groups/group-editor';
import { NodeEditor } from '../features/nodes/node-editor';
import { PacemakerResourceEditor } from '../features/pacemaker/resource-editor';
import { PacemakerRuleEditor } from '../features/pacemaker/rule-editor';
import { TagEditor } from '../features/pacemaker/tag-editor';
import { ResourceEditor } from '../features/resources/resource-editor';
import { RuleEditor } from '../features/rules/rule-editor';
import { byManager } from '../managers';
import { Empty } from '../ui';

/** The editor that the `edit` parameter names, such as `rule:db-home`, or `rule:` for a new one. */
export function Editor({ target }: { target: string }): ReactNode {
  const { drafted, draftedMoves } = useCluster();
  const [kind = '', ...rest] = target.split(':');
  const id = rest.join(':');
  // A form compares with the cluster as the draft left it when the form opened, whatever is written meanwhile.
  const [editor, setEditor] = useState<ReactNode>();
  if (!editor && draftedMoves)
    setEditor(editorFor(drafted.cluster, kind, id) ?? <Missing what={`${kind} ${id}`} />);
  return editor;
}

/** Null if the cluster does not have the item. */
function editorFor(cluster: Cluster, kind: string, id: string): ReactNode {
  if (kind === 'node') {
    const node = cluster.nodes.find(({ name }) => name === id);
    return node || !id ? <NodeEditor cluster={cluster} node={node} /> : null;
  }
  return byManager(cluster, {
    proxmox: (proxmox) => proxmoxEditorFor(proxmox, kind, id),
    pacemaker: (pacemaker) => pacemakerEditorFor(pacemaker, kind, id),
  });
}

function pacemakerEditorFor(cluster: PacemakerCluster, kind: string, id: string): ReactNode {
  switch (kind) {
    case 'resource':
      return open(cluster.resources, id, (resource) => (
        <PacemakerResourceEditor cluster={cluster} resource={resource} />
      ));
    case 'rule':
      return open(cluster.rules, id, (rule) => <PacemakerRuleEditor cluster={cluster} rule={rule} />);
    case 'tag':
      return !id || Object.hasOwn(cluster.options.tags, id) ? (
        <TagEditor cluster={cluster} tag={id || undefined} />
      ) : null;
    default:
      return null;
  }
}

function proxmoxEditorFor(cluster: ProxmoxCluster, kind: string, id: string): ReactNode {
  switch (kind) {
    case 'resource':
      return open(cluster.resources, id, (resource) => (
        <ResourceEditor cluster={cluster} resource={resource} />
      ));
    case 'group':
      return open(cluster.groups, id, (group) => <GroupEditor cluster={cluster} group={group} />);
    case 'rule': {
      // Reasons name a legacy group by the rule that it acts as.
      const group = cluster.groups.find((one) => groupRuleId(one.id) === id);
      if (group) return <GroupEditor cluster={cluster} group={group} />;
      return open(cluster.rules, id, (rule) => <RuleEditor cluster={cluster} rule={rule} />);
    }
    default:
      return null;
  }
}

function open<Item extends { id: string }>(
  items: Item[],
  id: string,
  editor: (item?: Item) => ReactNode,
): ReactNode {
  const item = items.find((one) => one.id === id);
  return item || !id ? editor(item) : null;
}

function Missing({ what }: { what: string }): ReactNode {
  const close = (
    <Button variant="default" onClick={useCloseEditor()}>
      Close
    </Button>
  );
  return (
    <section aria-label="Editor">
      <Empty icon={IconSearchOff} title="Nothing to edit" actions={close}>
        The cluster has no {what}.
      </Empty>
    </section>
  );
}
