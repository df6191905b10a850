export const GIB = 2 ** 30;

const decimal = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const natural = new Intl.Collator('en', { numeric: true });

export const formatNumber = (value: number): string => decimal.format(value);

/** "1 move", "3,000 moves". */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${formatNumber(bytes / 1024 ** power)} ${units[power]}`;
}

/** The order that people expect, with `vm:99` before `vm:100`. The managers' own order is `compareText`. */
export const compareNaturally = (a: string, b: string): number => natural.compare(a, b);
