import type { Report } from '../../report';
import type { Cursor } from './cursor';

/** Tells `[{`, `[]` and a lone `[` from a label such as `[rules]`. */
export const JSON_START = /^(?:\{|\[\s*(?:[{\]"[]|$))/;

// Far more than the largest cluster needs. Tiny values cost much more to parse than their size suggests.
const MOST_CONTAINERS = 500_000;
const MOST_VALUES = 4_000_000;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Array.from(
  '"\\,[]{}',
  (c) => c.charCodeAt(0),
);

/** Picks JSON values out of a text in which a prompt or another file may follow each. */
export class JsonScanner {
  private containers = 0;
  private values = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly report: Report,
  ) {}

  /** Reads the value that starts on the current line, and leaves the cursor behind it. Undefined after an error. */
  read(): unknown {
    const { cursor } = this;
    const start = cursor.start + cursor.line.search(/[{[]/);
    const end = this.endOfValue(start);
    if (this.containers > MOST_CONTAINERS || this.values > MOST_VALUES) {
      this.report.refuse('past-limit', 'The JSON holds more than any cluster that Berth takes.', cursor.at);
    }
    const source = cursor.text.slice(start, end);
    try {
      const json: unknown = JSON.parse(source);
      cursor.skipTo(end ?? cursor.text.length);
      return json;
    } catch (error) {
      const { offset, expectation } = faultIn(source, (error as SyntaxError).message);
      cursor.skipTo(start + offset);
      const cause = end === undefined ? 'is cut off before its end' : `is not valid (${expectation})`;
      this.report.error(
        'invalid-json',
        `The JSON ${cause}. Save the command's output to a file, and give that.`,
        cursor.at,
      );
      cursor.skipTo(cursor.text.length);
      return undefined;
    }
  }

  private endOfValue(start: number): number | undefined {
    const { text } = this.cursor;
    let depth = 0;
    let inString = false;
    for (let i = start; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code === QUOTE) inString = !inString;
      else if (code === BACKSLASH) i++;
      else if (inString) continue;
      else if (code === COMMA) this.values++;
      else if (code === OPEN_LIST || code === OPEN_OBJECT) {
        depth++;
        this.containers++;
      } else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && --depth === 0) return i + 1;
    }
    return undefined;
  }
}

/** How much text the parser's message quotes before an unexpected token. */
const QUOTED_BEFORE = 10;

/** The parser gives either a position or an excerpt. An excerpt can hold a password, so it is never passed on. */
function faultIn(source: string, message: string): { offset: number; expectation: string } {
  const [, expectation, position] = /^([^"]*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  if (expectation) return { offset: Number(position), expectation: expectation.toLowerCase() };
  const [, excerpt] = /, \.{3}"(.*)"(?:\.{3})? is not valid JSON$/s.exec(message) ?? [];
  const offset = excerpt === undefined ? 0 : source.indexOf(excerpt) + QUOTED_BEFORE;
  return { offset, expectation: 'expected a value' };
}
