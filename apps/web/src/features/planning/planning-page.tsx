import { listOf } from '@berth/model';
import { Button } from '@mantine/core';
import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { changesOf, useDraft } from '../../draft';
import { Notice, Page, Tag } from '../../ui';

interface PlanningPageProps {
  title: string;
  description: string;
  actions: ReactNode;
  children: ReactNode;
}

/** A page whose answers count the draft in, and that says so. */
export function PlanningPage({ description, children, ...heading }: PlanningPageProps): ReactNode {
  const { shownSteps, simulated } = useCluster();
  const draft = useDraft();
  const failures = changesOf(shownSteps).filter((change) => simulated.has(change));
  const nodes = uniq(failures.flatMap((change) => (change.op === 'set-node-state' ? [change.node] : [])));
  const scope = (
    <>
      {description} {shownSteps.length > 0 && <Tag tone="simulated" label="With the draft" />}
    </>
  );
  const takeOut = (
    <Button variant="default" size="compact-xs" onClick={() => draft.remove(failures)}>
      Take it out of the draft
    </Button>
  );
  return (
    <Page {...heading} description={scope}>
      {nodes.length > 0 && (
        <Notice tone="simulated" action={takeOut}>
          These answers start from what the draft simulates for {listOf(nodes)}.
        </Notice>
      )}
      {children}
    </Page>
  );
}
