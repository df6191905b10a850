import { quote, type Report, type Source } from '../../report';
import { KNOWN_KEYS } from '../config/fields';
import { RULE_TYPES } from '../config/rule';
import type { Section } from '../config/section';
import type { Cursor } from './cursor';

const MOST_KEYS = 100;

interface OpenSection extends Section {
  at: Source;
  lines: Map<string, number>;
  indent: number;
  /** Whether some property stands further in than the header. */
  indented: boolean;
  /** Whether a blank line has come since its last line, and whether Proxmox takes that for the end. */
  gap: 'none' | 'spaces' | 'empty';
}

interface SectionSink {
  report: Report;
  addSection(section: Section, at: Source, lines: ReadonlyMap<string, number>): void;
}

const indentOf = (line: string): number => line.length - line.trimStart().length;
const fileOf = (type: string): string =>
  RULE_TYPES.includes(type) ? 'rules' : type === 'group' ? 'groups' : 'resources';

/** A known key gives a property away even without its indent. */
export function looksLikeProperty(line: string): boolean {
  return KNOWN_KEYS.has(line.split(/\s/, 1)[0] ?? '');
}

/** Gathers lines into sections as their author meant them, and says where Proxmox would not. */
export class SectionScanner {
  private open: OpenSection | undefined;
  private warnedOfLineEnds = false;

  constructor(
    private readonly cursor: Cursor,
    private readonly sink: SectionSink,
  ) {}

  /** Whether the current line follows straight on in a section, further in than its header. */
  get continues(): boolean {
    return this.open?.gap === 'none' && indentOf(this.cursor.line) > this.open.indent;
  }

  get isInResource(): boolean {
    return this.continues && fileOf(this.open!.type) === 'resources';
  }

  header(type: string, id: string): void {
    const { line, at, start } = this.cursor;
    if (this.open && fileOf(this.open.type) === fileOf(type)) this.checkGap(this.open);
    this.close();
    if (start === 0 && line.startsWith('\uFEFF')) {
      this.warn(
        'byte-order-mark',
        'The file starts with a byte-order mark, so Proxmox would lose this section.',
      );
    } else if (indentOf(line) > 0) {
      this.warn('indentation', 'This header is indented, so Proxmox would not read its section.');
    }
    const indent = indentOf(line.replace('\uFEFF', ''));
    this.open = { type, id, properties: {}, at, lines: new Map(), indent, indented: false, gap: 'none' };
  }

  blank(): void {
    if (this.open && this.open.gap !== 'empty') this.open.gap = this.cursor.line === '' ? 'empty' : 'spaces';
  }

  /** Takes the current line for a property of the open section, if it can be one. */
  property(line: string): boolean {
    const [, word, value = ''] = /^([A-Za-z0-9]\S*)\s*(.*)$/s.exec(line) ?? [];
    const { open, continues } = this;
    if (!open || word === undefined) return false;
    const bare = word.replace(/:$/, '');
    const known = KNOWN_KEYS.has(bare);
    const isInside = indentOf(this.cursor.line) > open.indent;
    const isStripped = !open.indented && open.gap === 'none';
    const mayBeUnknownKey = (isInside || isStripped) && /^[a-z][a-z0-9_-]*$/.test(word);
    if (!continues && !known && !mayBeUnknownKey) return false;

    const key = known ? bare : word;
    if (key !== word) this.warn('colon-after-key', `Proxmox would not read "${key}" with a colon after it.`);
    if (!/^[ \t]/.test(this.cursor.line)) {
      this.warn('indentation', 'This line is not indented by a tab or spaces, so Proxmox would ignore it.');
    } else if (open.gap === 'empty') {
      this.warn(
        'stray-empty-line',
        'An empty line has ended the section, so Proxmox would ignore this line.',
      );
    }
    open.indented ||= isInside;
    open.gap = 'none';
    this.store(open, key, value);
    return true;
  }

  close(): void {
    if (this.open) this.sink.addSection(this.open, this.open.at, this.open.lines);
    this.open = undefined;
  }

  private store({ type, properties, lines }: OpenSection, key: string, value: string): void {
    if (lines.has(key)) {
      this.warn(
        'repeated-key',
        `${quote(key)} is already set on line ${lines.get(key)}. Only that one counts.`,
      );
    } else if (lines.size >= MOST_KEYS) {
      this.sink.report.error('past-limit', `A section has at most ${MOST_KEYS} keys.`, this.cursor.at);
    } else {
      properties[key] = key === 'comment' && RULE_TYPES.includes(type) ? decodeComment(value) : value;
      lines.set(key, this.cursor.at.line);
    }
  }

  private checkGap({ gap }: OpenSection): void {
    const { text, start } = this.cursor;
    if (gap !== 'empty') {
      const cause = gap === 'none' ? 'No empty line comes before this header' : 'The line above holds spaces';
      this.warn('missing-empty-line', `${cause}, so Proxmox would merge this section into the one before.`);
    } else if (!this.warnedOfLineEnds && text.slice(Math.max(start - 2, 0), start).includes('\r')) {
      this.warnedOfLineEnds = true;
      this.warn(
        'line-ends',
        'The lines end in carriage returns, so Proxmox would merge every section into the first.',
      );
    }
  }

  private warn(code: string, message: string): void {
    this.sink.report.warn(code, message, this.cursor.at);
  }
}

function decodeComment(text: string): string {
  const decode = (escapes: string): string =>
    new TextDecoder('utf-8', { ignoreBOM: true }).decode(
      Uint8Array.from(escapes.slice(1).split('%'), (hex) => parseInt(hex, 16)),
    );
  return text.replace(/(?:%[0-9a-f]{2}){1,20000}/gi, decode);
}

/** Spaces at either end are encoded too, since reading trims them. */
function encodeComment(text: string): string {
  return text.replace(/[^ -~]|[%:]|^ | $/gu, encodeURIComponent);
}

export function writeSections(sections: Section[]): string {
  return sections
    .map(({ type, id, properties }) => {
      const isRule = RULE_TYPES.includes(type);
      const lines = Object.entries(properties).map(([key, value]) => {
        if (isRule && key === 'disable') return '\tdisable\n';
        const text = isRule && key === 'comment' ? encodeComment(String(value)) : String(value);
        return `\t${`${key} ${text}`.trim()}\n`;
      });
      return `${type}: ${id}\n${lines.join('')}\n`;
    })
    .join('');
}
