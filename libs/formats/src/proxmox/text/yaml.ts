import { library } from '../../libraries';
import type { Report } from '../../report';
import type { Cursor } from './cursor';
import { isPromptOrHeading } from './surroundings';

/** Far slower to parse than JSON, and ample for 10,000 guests. */
const MOST_TEXT = 8 * 2 ** 20;

/** Tells what pvesh prints from a rule that someone drew between two files. */
const DOCUMENT = /^---(?: (?:\[\]|\{\})|\s*[\r\n]\s*(?:- [\w-]+:|[a-z_-]+:[ \t]*[\r\n[]))/;
const DOCUMENT_START = /^---( |$)/;

/** Where a path has told what the reply is, any document is taken for it. */
export function startsYaml({ line, text, start }: Cursor, isExpected: boolean): boolean {
  if (!DOCUMENT_START.test(line.trim())) return false;
  return isExpected || DOCUMENT.test(text.slice(start, start + 1000).trimStart());
}

/** Reads the document that starts on the current line, and leaves the cursor on its last. Undefined after an error. */
export function readYaml(cursor: Cursor, report: Report): unknown {
  const { at } = cursor;
  const { text } = cursor.takeUntil(
    cursor.startOfNext((line) => DOCUMENT_START.test(line) || isPromptOrHeading(line.trim())),
  );
  const advice = 'Run the command again with "--output-format json".';
  if (text.length > MOST_TEXT) report.refuse('past-limit', `This YAML is over 8 MiB. ${advice}`, at);
  const { parse } = library('yaml');
  try {
    return parse(text.replace(/\r\n?/g, '\n'), { logLevel: 'error', uniqueKeys: false, maxAliasCount: 0 });
  } catch {
    // The parser's message quotes the text, which can hold a password.
    report.error('invalid-yaml', `The YAML is not valid. ${advice}`, at);
    return undefined;
  }
}
