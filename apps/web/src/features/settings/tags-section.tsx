import { listOf, type PacemakerCluster } from '@berth/model';
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { editParams } from '../../cluster';
import { useCanWrite } from '../../session';
import { ParamLink, Section, Soft, useSetParams, useShowMore } from '../../ui';

export function TagsSection({ cluster }: { cluster: PacemakerCluster }): ReactNode {
  const setParams = useSetParams();
  const [tags, more] = useShowMore(Object.entries(cluster.options.tags), 10);
  const add = useCanWrite() && (
    <Button variant="default" onClick={() => setParams(editParams('tag'))}>
      New tag
    </Button>
  );
  return (
    <Section
      title="Tags"
      description="A tag names several resources, so that one rule can apply to them all."
      actions={add}
    >
      {tags.map(([name, members]) => (
        <div key={name}>
          <ParamLink params={editParams('tag', name)}>{name}</ParamLink>: <Soft>{listOf(members, 8)}</Soft>
        </div>
      ))}
      {more}
    </Section>
  );
}
