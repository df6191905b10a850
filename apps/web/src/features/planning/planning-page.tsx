import { listOf } from '@berth/model';
import { Button } from '@mantine/core';
import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { FirstStep, useCluster } from '../../cluster';
import { changesOf, useDraft } from '../../draft';
import { Notice, Page, Tag } from '../../ui';

interface PlanningPageProps {
  title: string;
  description: string;
  actions: ReactNode;
  /** What the page will do, said in its place while the cluster has no nodes or no resources. */
  promise?: string;
  children: ReactNode;
}

/** A page whose answers count the draft in, and that says so. */
export function PlanningPage({ description, promise, children, ...heading }: PlanningPageProps): ReactNode {
  const { shownSteps, simulated, after } = useCluster();
  const draft = useDraft();
  if (promise && (after.cluster.nodes.length === 0 || after.cluster.resources.length === 0)) {
    return (
      <Page title={heading.title}>
        <FirstStep>Once the cluster has nodes and resources, this page {promise}.</FirstStep>
      </Page>
    );
  }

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
