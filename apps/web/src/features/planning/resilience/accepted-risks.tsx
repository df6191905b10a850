import { acceptRisk, type AcceptedRisk } from '@berth/model';
import { Button, Group } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { findResource, labelOf, ResourceLink, useCluster } from '../../../cluster';
import { useDraft } from '../../../draft';
import { FormDialog, Section, Soft, TextField, useShowMore } from '../../../ui';
import classes from '../planning.module.css';

function useAcceptance(): (id: string, reason: string | null) => void {
  const { cluster } = useCluster().after;
  const draft = useDraft();
  return (id, reason) => draft.addSteps([{ changes: [acceptRisk(findResource(cluster, id)!, reason)] }]);
}

export function AcceptedRisks({ risks }: { risks: readonly AcceptedRisk[] }): ReactNode {
  const accept = useAcceptance();
  const [shown, more] = useShowMore(risks, 6);
  if (risks.length === 0) return null;
  return (
    <Section
      title="Accepted risks"
      description="Each may be down for as long as its node is. The verdict leaves that out."
    >
      <ul className={classes.list}>
        {shown.map(({ resource, reason }) => (
          <Group component="li" key={resource} justify="space-between" wrap="nowrap">
            <span>
              <ResourceLink id={resource} /> <Soft>{reason}</Soft>
            </span>
            <Button
              variant="default"
              size="compact-xs"
              flex="none"
              aria-label={`Withdraw: ${resource}`}
              onClick={() => accept(resource, null)}
            >
              Withdraw
            </Button>
          </Group>
        ))}
      </ul>
      {more}
    </Section>
  );
}

export function AcceptButtons({ resources }: { resources: readonly string[] }): ReactNode {
  const { cluster } = useCluster().after;
  const [chosen, setChosen] = useState<string>();
  const [shown, more] = useShowMore(resources, 4);
  return (
    <Group gap={6}>
      {shown.map((id) => (
        <Button key={id} variant="default" size="compact-sm" onClick={() => setChosen(id)}>
          Accept the risk to {labelOf(cluster, id)}
        </Button>
      ))}
      {more}
      {chosen && <AcceptDialog id={chosen} onClose={() => setChosen(undefined)} />}
    </Group>
  );
}

function AcceptDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const name = labelOf(useCluster().after.cluster, id);
  const accept = useAcceptance();
  const [reason, setReason] = useState('');
  const submit = (): void => {
    accept(id, reason.trim());
    onClose();
  };
  return (
    <FormDialog
      title={`Accept the risk to ${name}`}
      submitLabel="Add to draft"
      disabled={!reason.trim()}
      onSubmit={submit}
      onClose={onClose}
    >
      <Soft>
        {name} may then be down for as long as its node is, and the verdict still passes. The reason goes into
        its comment.
      </Soft>
      <TextField label="Reason" data-autofocus value={reason} onChange={setReason} />
    </FormDialog>
  );
}
