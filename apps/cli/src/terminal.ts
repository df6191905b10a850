/** Control characters, and those that reorder or break a line. */
const DANGEROUS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line as plain text: a name from a file can neither move the cursor nor pose as another line. */
export function harmless(line: string): string {
  return line.replace(
    DANGEROUS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function print(lines: string[], stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(lines.map((line) => `${harmless(line)}\n`).join(''));
}

/** The escapes of `harmless` are JSON's own, so the value stays the same. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2).split('\n'));
}

/** Aligned columns, less those that are empty in every row. */
export function table(headings: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const columns = [...headings.keys()].filter((column) => rows.some((row) => row[column]));
  const cells = [headings, ...rows].map((row) => columns.map((column) => harmless(row[column] ?? '')));
  const widths = columns.map((_, i) => cells.reduce((width, row) => Math.max(width, row[i]!.length), 0));
  return cells.map((row) =>
    row
      .map((cell, i) => cell.padEnd(widths[i]!))
      .join('  ')
      .trimEnd(),
  );
}

/** A heading over indented lines, after an empty line. Nothing if there are no lines. */
export function block(heading: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', heading, ...lines.map((line) => `  ${line}`)];
}
