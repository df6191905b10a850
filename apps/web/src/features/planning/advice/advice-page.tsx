import { Group } from '@mantine/core';
import { IconAlertOctagon, IconAlertTriangle, IconBulb, IconCircleCheck } from '@tabler/icons-react';
import { countBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { ReasonText } from '../../../cluster';
import { countOf, Empty, Notice, Soft, Tag, useShowMore, type Look } from '../../../ui';
import { Answered } from '../answered';
import { Offer } from '../offer';
import { PlanningPage } from '../planning-page';
import { useAnswer } from '../use-answer';
import classes from './advice.module.css';

type Finding = Schemas['AdviceItem'];

const SEVERITY_LOOKS: Record<Finding['severity'], Look> = {
  error: { label: 'Problem', tone: 'bad', icon: IconAlertOctagon },
  warning: { label: 'Warning', tone: 'warn', icon: IconAlertTriangle },
  info: { label: 'Suggestion', tone: 'info', icon: IconBulb },
};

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

function FindingRow({
  finding: { severity, title, message, rules, fixes },
}: {
  finding: Finding;
}): ReactNode {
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
      </div>
      <div className={classes.fixes}>
        {fixes.map((fix, index) => (
          <Offer key={index} plan={fix} />
        ))}
      </div>
    </li>
  );
}
