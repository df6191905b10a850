import { Button, Loader, Progress as Bar } from '@mantine/core';
import { IconPlayerStop } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Empty, Failure, formatNumber } from '../../ui';
import type { Progress } from './ask';
import classes from './planning.module.css';
import type { Pending } from './use-answer';

interface AnsweredProps<Answer> {
  pending: Pending<Answer>;
  /** What the work is called until it reports a stage of its own. */
  label: string;
  children: (answer: Answer) => ReactNode;
}

/** An answer once it is there. An outdated one stays in view while the next is worked out, but cannot be used. */
export function Answered<Answer>({ pending, label, children }: AnsweredProps<Answer>): ReactNode {
  const { answer, isStale, isWorking, progress, error, cancel, retry } = pending;
  if (error && !isWorking) return <Failure error={error} retry={retry} />;
  if (!isWorking && (answer === undefined || isStale)) {
    const again = (
      <Button variant="default" onClick={retry}>
        Start again
      </Button>
    );
    return <Empty icon={IconPlayerStop} title="Cancelled" actions={again} />;
  }
  return (
    <div className={classes.answered} aria-busy={isWorking}>
      {isWorking && <Working label={label} progress={progress} onCancel={cancel} />}
      {answer !== undefined && (
        <div className={classes.stack} inert={isStale}>
          {children(answer)}
        </div>
      )}
    </div>
  );
}

interface WorkingProps {
  label: string;
  progress: Progress | undefined;
  onCancel: () => void;
}

export function Working({ label, progress, onCancel }: WorkingProps): ReactNode {
  return (
    <div className={classes.working}>
      <Loader size={14} color="gray" aria-hidden />
      <output>{progress?.stage ?? label}…</output>
      {progress && progress.total > 0 && (
        <>
          <Bar w={120} size="sm" aria-label="Progress" value={(100 * progress.done) / progress.total} />
          <span>
            {formatNumber(progress.done)} of {formatNumber(progress.total)}
          </span>
        </>
      )}
      <Button variant="default" size="compact-xs" onClick={onCancel}>
        Cancel
      </Button>
    </div>
  );
}
