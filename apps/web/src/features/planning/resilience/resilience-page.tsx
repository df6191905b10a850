import { listOf } from '@berth/model';
import { NativeSelect, SegmentedControl } from '@mantine/core';
import { maxBy, uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { useCluster } from '../../../cluster';
import { compareNaturally, Notice, useParam, useSetParams } from '../../../ui';
import { Answered } from '../answered';
import { PlanningPage } from '../planning-page';
import { useAnswer } from '../use-answer';
import { useWarningLevel, WarningLevelInput } from '../warning-level';
import { AcceptedRisks } from './accepted-risks';
import { AnotherNode } from './another-node';
import { FailureDetail } from './failure-detail';
import { MOST_IN_MATRIX, PairMatrix } from './pair-matrix';
import { keyOf, labelsOf, severityOf } from './scenarios';
import { Strip } from './strip';
import { VerdictNotice } from './verdicts';

export function ResiliencePage(): ReactNode {
  const { nodes } = useCluster().after.cluster;
  const [by] = useParam('by');
  const failures = useParam('failures')[0] === '2' ? 2 : 1;
  const setParams = useSetParams();
  const attributes = uniq(nodes.flatMap((node) => Object.keys(node.attributes))).sort(compareNaturally);
  const actions = (
    <>
      <SegmentedControl
        aria-label="How many fail"
        data={[
          { value: '1', label: 'One fails' },
          { value: '2', label: 'Two fail' },
        ]}
        value={String(failures)}
        onChange={(value) => setParams({ failures: value === '2' ? value : undefined, fail: undefined })}
      />
      {attributes.length > 0 && (
        <NativeSelect
          aria-label="What fails"
          data={[
            { value: '', label: 'By node' },
            ...attributes.map((value) => ({ value, label: `By ${value}` })),
          ]}
          value={by ?? ''}
          onChange={(event) => setParams({ by: event.currentTarget.value || undefined, fail: undefined })}
        />
      )}
      <WarningLevelInput />
    </>
  );
  const hint =
    attributes.length > 0 ? '' : ' Give nodes an attribute such as rack or site to fail those too.';
  return (
    <PlanningPage
      title="Resilience"
      description={`What the manager does in every failure.${hint}`}
      promise="tries every failure, and says what would no longer run"
      actions={actions}
    >
      <Sweep key={`${failures} ${by}`} failures={failures} by={by} />
      <AnotherNode failures={failures} />
    </PlanningPage>
  );
}

function Sweep({ failures, by }: { failures: number; by: string | undefined }): ReactNode {
  const pending = useAnswer('resilience', { failures, by, warningLevel: useWarningLevel() });
  return (
    <Answered pending={pending} label="Trying failures">
      {(resilience) => <Scenarios resilience={resilience} by={by} failures={failures} />}
    </Answered>
  );
}

function Scenarios({
  resilience,
  by,
  failures,
}: {
  resilience: Schemas['Resilience'];
  by: string | undefined;
  failures: number;
}): ReactNode {
  const { verdict, scenarios, unlabelled } = resilience;
  const [key, setKey] = useParam('fail');
  const selected = scenarios.find((scenario) => keyOf(scenario) === key) ?? maxBy(scenarios, severityOf);
  const Picture =
    failures === 2 && uniq(scenarios.flatMap(labelsOf)).length <= MOST_IN_MATRIX ? PairMatrix : Strip;
  return (
    <>
      <VerdictNotice verdict={verdict} />
      {unlabelled.length > 0 && (
        <Notice tone="info">
          Not tried, for lack of the attribute {by}: {listOf(unlabelled)}.
        </Notice>
      )}
      {selected && (
        <>
          <Picture
            scenarios={scenarios}
            selected={selected}
            onSelect={(scenario) => setKey(keyOf(scenario))}
          />
          <FailureDetail scenario={selected} sweep={{ failures, by }} />
        </>
      )}
      <AcceptedRisks risks={verdict.accepted} />
    </>
  );
}
