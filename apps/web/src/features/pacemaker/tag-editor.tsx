import { listOf, type Change, type PacemakerCluster } from '@berth/model';
import { isEqual, omit } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { EditorPanel, ResourcePicker, rulesOf } from '../../cluster';
import { useDraft } from '../../draft';
import { Notice, TextField } from '../../ui';
import { newIdProblem } from './ids';

/** Without `tag`, for a new one. */
export function TagEditor({ cluster, tag }: { cluster: PacemakerCluster; tag?: string }): ReactNode {
  const { tags } = cluster.options;
  const draft = useDraft();
  const had = tag ? tags[tag]! : [];
  const [name, setName] = useState(tag ?? '');
  const [members, setMembers] = useState(had);
  const problem = tag ? undefined : newIdProblem(cluster, name);
  const users = tag ? rulesOf(cluster, tag).map(({ id }) => id) : [];
  const isComplete = name !== '' && !problem && members.length > 0;
  const setTags = (all: typeof tags): Change[] => [{ op: 'set-options', options: { tags: all } }];

  return (
    <EditorPanel
      title={tag ? `Tag ${tag}` : 'New tag'}
      changes={isComplete && !isEqual(members, had) ? setTags({ ...tags, [name]: members }) : []}
      sentence={
        isComplete
          ? `A rule that names ${name} applies to ${listOf(members, 4)}.`
          : 'Name the tag, and pick its resources.'
      }
      removal={
        tag && users.length === 0
          ? { label: 'Delete', run: () => draft.add(setTags(omit(tags, [tag]))) }
          : undefined
      }
    >
      {!tag && (
        <TextField label="Name" value={name} error={problem} onChange={(text) => setName(text.trim())} />
      )}
      <ResourcePicker label="Resources" cluster={cluster} value={members} onChange={setMembers} />
      {users.length > 0 && (
        <Notice tone="neutral">To delete it, first take it out of {listOf(users)}.</Notice>
      )}
    </EditorPanel>
  );
}
