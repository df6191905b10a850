import { findingSchema, type Finding } from '@berth/model';
import { Stack } from '@mantine/core';
import { sortBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { ApiError } from '../../api';
import { Notice, useShowMore } from '../../ui';

const TONES = { error: 'bad', warning: 'warn', info: 'neutral' } as const;
const ORDER = Object.keys(TONES);

/** The findings for which an import was refused. */
export function findingsIn(error: Error | null): Finding[] {
  return (error instanceof ApiError && findingSchema.array().safeParse(error.problem.findings).data) || [];
}

export function Findings({ findings }: { findings: readonly Finding[] }): ReactNode {
  const [shown, more] = useShowMore(sortBy(findings, [({ severity }) => ORDER.indexOf(severity)]), 8);
  if (findings.length === 0) return null;
  return (
    <Stack gap={6} component="section" aria-label="Findings">
      {shown.map(({ severity, file, line, message }, index) => (
        <Notice key={index} tone={TONES[severity]} title={file && line ? `${file}, line ${line}` : file}>
          {message}
        </Notice>
      ))}
      {more}
    </Stack>
  );
}
