import type { Report } from '../../report';
import type { Cursor } from './cursor';

/** Tells `[{`, `[]` and a lone `[` from a label such as `[rules]`. */
export const JSON_START = /^(?:\{|\[\s*(?:[{\]"[]|$))/;

/** Reads the JSON value that starts on the current line, and leaves the cursor behind it. Undefined after an error. */
export function readJson(cursor: Cursor, report: Report): unknown {
  const start = cursor.start + cursor.line.search(/[{[]/);
  const end = endOfValue(cursor.text, start);
  try {
    const json: unknown = JSON.parse(cursor.text.slice(start, end));
    cursor.skipTo(end ?? cursor.text.length);
    return json;
  } catch (error) {
    // The parser's own message quotes the text, which can hold a password.
    const offset = Number(/position (\d+)/.exec(String(error))?.[1] ?? 0);
    cursor.skipTo(start + offset);
    const cause = end === undefined ? 'is cut off before its end' : 'is not valid';
    report.error(
      'invalid-json',
      `The JSON ${cause}. Save the command's output to a file, and give that.`,
      cursor.at,
    );
    cursor.skipTo(cursor.text.length);
    return undefined;
  }
}

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Array.from('"\\[]{}', (c) =>
  c.charCodeAt(0),
);

/** A prompt or another file may follow the value, so its end is found by its brackets. */
function endOfValue(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let i = start; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) i++;
    else if (inString) continue;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) depth++;
    else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && --depth === 0) return i + 1;
  }
  return undefined;
}
