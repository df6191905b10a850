import type { Finding } from '@berth/model';

const MISREADINGS = new Set([
  'byte-order-mark',
  'line-ends',
  'missing-empty-line',
  'stray-empty-line',
  'indentation',
  'colon-after-key',
  'first-proposal',
  'invalid-value',
  'unknown-key',
  'repeated-key',
  'repeated-id',
  'skipped-line',
  'option-syntax',
  'fraction-as-percent',
]);

/** Whether a finding says that Proxmox would not read a file as its author meant it. */
export function isMisreading({ code }: Finding): boolean {
  return MISREADINGS.has(code);
}
