import type { ReactNode } from 'react';

const FORMATS = {
  day: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' }),
  minute: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
};

export function Time({ at, precision }: { at: string; precision: keyof typeof FORMATS }): ReactNode {
  return (
    <time dateTime={at} title={at}>
      {FORMATS[precision].format(new Date(at))}
    </time>
  );
}
