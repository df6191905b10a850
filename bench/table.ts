import type { Timings } from './measure';

export const figure = (value: number): string =>
  value.toLocaleString('en', { maximumSignificantDigits: value < 10 ? 2 : 3 });

export function printTable(title: string, head: string[], rows: string[][]): void {
  const lines = [head, head.map(() => '---'), ...rows].map(
    (cells) => `| ${head.map((_, i) => cells[i] ?? '').join(' | ')} |`,
  );
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}

/** One column for each set of timings, and one row for each thing timed. */
export function printColumns(title: string, columns: Map<string, Timings>): void {
  const all = [...columns.values()];
  const names = [...new Set(all.flatMap((timings) => Object.keys(timings)))];
  const cell = (value: number | undefined): string => (value === undefined ? '' : figure(value));
  printTable(
    title,
    ['', ...columns.keys()],
    names.map((name) => [name, ...all.map((timings) => cell(timings[name]))]),
  );
}
