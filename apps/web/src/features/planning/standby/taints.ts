import type { Schemas } from '../../../api';

type Taint = Schemas['Taint'];

const TAINT = /^(?<key>[^=:\s]+)(?:=(?<value>[^:\s]*))?:(?<effect>NoSchedule|PreferNoSchedule|NoExecute)$/;

/** As `kubectl taint` writes it. */
export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

export function parseTaint(text: string): Taint | undefined {
  const { key, value, effect } = TAINT.exec(text)?.groups ?? {};
  return key ? { key, ...(value && { value }), effect: effect as Taint['effect'] } : undefined;
}
