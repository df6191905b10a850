import { diffClusters, type Step } from '@berth/model';
import { Button, Stack, Text } from '@mantine/core';
import { IconFileText, IconPrinter } from '@tabler/icons-react';
import { useIsFetching, useQuery } from '@tanstack/react-query';
import { Fragment, useState, type ReactNode } from 'react';
import { differencesIn, DiffView, previewQuery, useCluster, type Preview } from '../../cluster';
import { useDraftState } from '../../draft';
import { MANAGERS } from '../../managers';
import { useUser } from '../../session';
import { countOf, Empty, Eyebrow, Loaded, Notice, Page, Section, ShowAllContext, Time } from '../../ui';
import { ChangeList } from '../tray/change-list';
import { Commands } from '../tray/commands';
import { CommentField } from '../tray/comment-field';
import { StepOutcome } from '../tray/step-outcome';
import { FurtherFailures, LoadsByStep } from './ticket-tables';

/** All that the saved edits of the draft do, as one document to print or to attach to a change request. */
export function TicketPage(): ReactNode {
  const { name, manager, revision, stored, savedSteps: steps, simulated } = useCluster();
  const { comment, conflicts } = useDraftState();
  const author = useUser()?.name;
  const [now] = useState(() => new Date().toISOString());
  const preview = useQuery({ ...previewQuery(stored, steps), enabled: steps.length > 0 });
  const isComplete = useIsFetching({ queryKey: ['clusters', name] }) === 0;
  if (steps.length === 0) {
    return (
      <Page title="Change ticket">
        <Empty icon={IconFileText} title="The draft has nothing to save">
          Once it has, this page says all that it does, as one document to print.
        </Empty>
      </Page>
    );
  }

  const description = (
    <>
      {MANAGERS[manager].name}, from revision {revision}. Written by {author},{' '}
      <Time at={now} precision="minute" />.
    </>
  );
  const print = (
    <Button leftSection={<IconPrinter size={15} />} loading={!isComplete} onClick={() => window.print()}>
      Print
    </Button>
  );
  return (
    <Page layout="narrow" title={`Change ticket for ${name}`} description={description} actions={print}>
      <div data-only="screen">
        <CommentField />
      </div>
      {comment && <Text data-only="print">{comment}</Text>}
      {conflicts.length > 0 && (
        <Notice tone="bad">
          This draft would undo somebody else’s write. Settle that in the tray first.
        </Notice>
      )}
      {simulated.size > 0 && (
        <Notice tone="simulated">
          {countOf(simulated.size, 'simulated event is', 'simulated events are')} left out.
        </Notice>
      )}
      <ShowAllContext value>
        <Loaded query={preview}>{(data) => <Ticket steps={steps} preview={data} />}</Loaded>
      </ShowAllContext>
    </Page>
  );
}

function Ticket({ steps, preview }: { steps: Step[]; preview: Preview }): ReactNode {
  const { results, snapshots, objection } = preview;
  const [start, end] = [snapshots[0]!.cluster, snapshots.at(-1)!.cluster];
  const wayBack = diffClusters(end, start);
  const hasMoves = results.some(({ moves }) => moves.length > 0);
  return (
    <>
      {objection && (
        <Notice tone="bad" title="It cannot be applied as it stands">
          {objection.message}
        </Notice>
      )}
      <Section title="What happens">
        {results.map((result, index) => (
          <Fragment key={index}>
            {results.length > 1 && <Eyebrow>Step {index + 1}</Eyebrow>}
            <Stack gap="xs">
              <ChangeList changes={steps[index]!.changes} />
              <StepOutcome result={result} before={snapshots[index]!} />
            </Stack>
          </Fragment>
        ))}
      </Section>
      <Section title="What is different afterwards">
        <DiffView diff={diffClusters(start, end)} />
      </Section>
      <Section title="Load">
        <LoadsByStep snapshots={snapshots} />
      </Section>
      <Section title="If another node fails">
        <FurtherFailures steps={steps} snapshots={snapshots} />
      </Section>
      <Section title="Commands">
        <Commands steps={steps} />
      </Section>
      <Section title="The way back">
        {differencesIn(wayBack).length === 0 ? (
          <Text>The cluster ends as it began, so there is nothing to take back.</Text>
        ) : (
          <>
            <Text>
              Once this is applied in Berth, Undo on its entry in History drafts the way back and previews it.
              By hand, restore these values.
              {hasMoves && ' The manager may not move resources back by itself.'}
            </Text>
            <DiffView diff={wayBack} />
          </>
        )}
      </Section>
    </>
  );
}
