import { listOf } from '@berth/model';
import { Accordion, Button, Group, Stack } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { sumBy } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { ReasonText, UnsupportedNotices, useCluster } from '../../../cluster';
import { countOf, downloadText, Notice, Section, Soft, Tag, TONE_ICONS } from '../../../ui';
import { Answered } from '../answered';
import { LoadTable } from '../load-table';
import { SEVERITY_LOOKS } from '../looks';
import { OpenOnBoard } from '../offer';
import { Columns, NotChecked, Part } from '../parts';
import classes from '../planning.module.css';
import { useAnswer } from '../use-answer';
import { useWarningLevel } from '../warning-level';
import { Concerns, NotReturning, Tasks, type Visit } from './visit-parts';

export function RollingUpdate(): ReactNode {
  const pending = useAnswer('rolling-update', { warningLevel: useWarningLevel() });
  return (
    <Answered pending={pending} label="Planning each node">
      {(update) => <Order update={update} />}
    </Answered>
  );
}

const eventsIn = ({ tasks }: Visit): number => sumBy(tasks, ({ events }) => events.length);

function Order({ update }: { update: Schemas['RollingUpdate'] }): ReactNode {
  const { visits, offline, unplanned, afterwards, runbook, steps } = update;
  const { name } = useCluster();
  const [open, setOpen] = useState<string | null>(null);
  const actions = (
    <>
      <OpenOnBoard steps={steps} />
      <Button
        leftSection={<IconDownload size={15} aria-hidden />}
        onClick={() => downloadText(`${name}-rolling-update.md`, runbook)}
      >
        Download the runbook
      </Button>
    </>
  );
  const totals = `${countOf(visits.length, 'node')} and ${countOf(sumBy(visits, eventsIn), 'action')} of the cluster.`;
  return (
    <>
      {unplanned.length > 0 && (
        <Notice tone="warn" title="Not complete">
          The time limit left out {listOf(unplanned)}.
        </Notice>
      )}
      {offline.length > 0 && <Notice tone="info">Left out because offline: {listOf(offline)}.</Notice>}
      {afterwards && (
        <Notice tone="warn">
          <ReasonText reason={{ message: afterwards }} />
        </Notice>
      )}
      <NotChecked assumptions={visits[0]?.assumptions ?? []} />
      <UnsupportedNotices unsupported={visits[0]?.unsupported ?? []} />
      <Section
        title="One node at a time"
        description={`${totals} Each node starts from where the one before ended.`}
        actions={actions}
      >
        <Accordion value={open} onChange={setOpen} order={3} transitionDuration={0}>
          {visits.map((visit, index) => (
            <Accordion.Item key={visit.node} value={visit.node}>
              <Accordion.Control>
                <Headline visit={visit} number={index + 1} />
              </Accordion.Control>
              <Accordion.Panel>{open === visit.node && <Details visit={visit} />}</Accordion.Panel>
            </Accordion.Item>
          ))}
        </Accordion>
      </Section>
    </>
  );
}

function Headline({ visit, number }: { visit: Visit; number: number }): ReactNode {
  const { concerns } = visit;
  return (
    <Group component="span" gap={6} fz="sm">
      <span className={classes.turn}>
        <Soft>{number}</Soft>
        <strong>{visit.node}</strong>
        <Soft>{countOf(eventsIn(visit), 'action')}</Soft>
      </span>
      {concerns.map(({ severity, label }, index) => {
        const { tone } = SEVERITY_LOOKS[severity];
        return <Tag key={index} tone={tone} icon={TONE_ICONS[tone]} label={label} />;
      })}
      {concerns.length === 0 && <Tag tone="good" icon={TONE_ICONS.good} label="Drains by itself" quiet />}
    </Group>
  );
}

function Details({ visit }: { visit: Visit }): ReactNode {
  return (
    <Columns>
      <Tasks visit={visit} />
      <Stack gap="md">
        <Concerns visit={visit} />
        <Part title="Load while it is out">
          <LoadTable loads={visit.loads} />
        </Part>
        <NotReturning visit={visit} />
      </Stack>
    </Columns>
  );
}
