import { Group } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import { countBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { ReasonText } from '../../../cluster';
import { countOf, Empty, Notice, Soft, Tag, useShowMore } from '../../../ui';
import { Answered } from '../answered';
import { SEVERITY_LOOKS } from '../looks';
import { Offer } from '../offer';
import { PlanningPage } from '../planning-page';
import { useAnswer } from '../use-answer';
import classes from './advice.module.css';
import { GuestNotes } from './guest-notes';

type Finding = Schemas['AdviceItem'];

export function AdvicePage(): ReactNode {
  const pending = useAnswer('advice', {});
  const counts = countBy(pending.answer?.findings ?? [], ({ severity }) => severity);
  const tally = (
    <Group gap={6}>
      {Object.entries(counts).map(([severity, count]) => {
        const look = SEVERITY_LOOKS[severity as Finding['severity']];
        return <Tag key={severity} {...look} label={countOf(count, look.label.toLowerCase())} />;
      })}
    </Group>
  );
  return (
    <PlanningPage
      title="Advice"
      description="What is wrong or could be simpler. Every fix has been simulated."
      promise="finds the rules that clash, do nothing or block maintenance"
      actions={tally}
    >
      <Answered pending={pending} label="Checking the rules">
        {(advice) => <Findings advice={advice} />}
      </Answered>
    </PlanningPage>
  );
}

function Findings({ advice: { findings, complete } }: { advice: Schemas['Advice'] }): ReactNode {
  const [shown, more] = useShowMore(findings, 40);
  if (complete && findings.length === 0) {
    return (
      <Empty icon={IconCircleCheck} tone="good" title="Nothing to advise">
        Every rule holds and has an effect, and every node drains by itself.
      </Empty>
    );
  }
  return (
    <>
      {!complete && (
        <Notice tone="warn" title="Not complete">
          The time limit came first, so findings or fixes may be missing.
        </Notice>
      )}
      <ul className={classes.findings} aria-label="Findings">
        {shown.map((finding, index) => (
          <FindingRow key={index} finding={finding} />
        ))}
      </ul>
      {more}
    </>
  );
}

function FindingRow({ finding }: { finding: Finding }): ReactNode {
  const { severity, title, message, rules, cures, fixes } = finding;
  return (
    <li className={classes.finding}>
      <div>
        <Tag {...SEVERITY_LOOKS[severity]} />
        <h2>
          <ReasonText reason={{ message: title, rules }} />
        </h2>
        <Soft>
          <ReasonText reason={{ message, rules }} />
        </Soft>
        {cures.length > 0 && <p>{cures.join(' ')}</p>}
      </div>
      <div className={classes.fixes}>
        {fixes.map((fix, index) => (
          <Offer key={index} plan={fix} />
        ))}
      </div>
      <GuestNotes finding={finding} />
    </li>
  );
}
