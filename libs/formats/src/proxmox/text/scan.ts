import type { Source } from '../../report';
import { SECTION_TYPES, type Parts } from '../parts';
import { readReply } from '../replies';
import { readSummaryLine } from '../status/summary';
import { BLOCK_START, readBlock, votesIn, type Block } from './corosync';
import { Cursor } from './cursor';
import { DATACENTER_KEYS } from './datacenter';
import { JSON_START, readJson } from './json';
import { looksLikeProperty, SectionScanner } from './sections';

/** What surrounds files in a paste: a shell prompt, a `[label]`, a code fence, or the heading that `tail` prints. */
const SURROUNDING =
  /^(?:\[?[\w.-]+@[\w.-]+[: ][^#$%]*[#$%](?:\s|$)|\$(?:\s|$)|\[[^\]]*\]:?$|```|==> .* <==$)/;
const KEY_AND_VALUE = /^([A-Za-z][\w-]*):\s*(.*)$/s;
const TABLE_BORDER = /^[┌╒+][─═-]{3}/;
const COROSYNC_BLOCKS = new Set(['logging', 'nodelist', 'nozzle', 'quorum', 'resources', 'system', 'totem']);

const WHAT_TO_GIVE =
  'Give rules.cfg, groups.cfg, resources.cfg, datacenter.cfg, corosync.conf, the output of "ha-manager status", ' +
  "the JSON of /cluster/resources or of the manager's status, or a Pacemaker CIB.";

/** Reads a text that holds any of Proxmox's files, or several, telling each by its lines. */
export class Scanner {
  /** Whether any line was of a file that Berth reads. */
  recognised = false;
  private readonly cursor: Cursor;
  private readonly sections: SectionScanner;
  private readonly blocks: Block[] = [];
  private firstStray: Source | undefined;
  /** A `key: value` line of no known kind: a setting that is none of Berth's business, unless properties follow. */
  private stranger: { type: string; at: Source } | undefined;
  private inDatacenter = false;

  constructor(
    file: string,
    text: string,
    private readonly parts: Parts,
  ) {
    this.cursor = new Cursor(file, text);
    this.sections = new SectionScanner(this.cursor, parts);
  }

  scan(): void {
    const { cursor, parts } = this;
    const nul = cursor.text.indexOf('\0');
    if (nul >= 0) {
      cursor.skipTo(nul);
      return parts.report.error(
        'not-text',
        'This is not UTF-8 text. If it is UTF-16, save it as UTF-8.',
        cursor.at,
      );
    }
    while (cursor.advance()) {
      while (JSON_START.test(cursor.line.trimStart())) this.json();
      this.line(cursor.line.trim());
    }
    this.sections.close();
    const votes = votesIn(this.blocks, parts.report);
    if (votes) parts.votes.put('corosync.conf', votes, this.blocks[0]!.at);
    if (this.firstStray && !this.recognised) {
      parts.report.error(
        'unknown-file',
        `Berth cannot tell what this file is. ${WHAT_TO_GIVE}`,
        this.firstStray,
      );
    }
  }

  private json(): void {
    const { cursor, parts } = this;
    const { at } = cursor;
    this.sections.close();
    const json = readJson(cursor, parts.report);
    if (json === undefined) return;
    if (readReply(parts, json, at)) this.recognised = true;
    else
      parts.report.error(
        'unknown-file',
        `This JSON is no reply of Proxmox that Berth reads. ${WHAT_TO_GIVE}`,
        at,
      );
  }

  private line(line: string): void {
    const { cursor, parts, sections } = this;
    if (line === '') return sections.blank();
    if (line.startsWith('#')) return;
    if (SURROUNDING.test(line)) {
      sections.close();
      this.stranger = undefined;
      return parts.report.info('pasted-line', 'Skipped a shell prompt or a label.', cursor.at);
    }
    if (this.keyAndValue(line) || this.otherFile(line) || sections.property(line)) {
      this.recognised ||= !this.stranger;
    } else {
      this.stray(line);
    }
  }

  /** A section's header, or a line of datacenter.cfg. */
  private keyAndValue(line: string): boolean {
    const [, word, value = ''] = KEY_AND_VALUE.exec(line) ?? [];
    if (word === undefined) return false;
    const key = word.toLowerCase();
    // datacenter.cfg can have a "location" too, with coordinates.
    const isSetting = DATACENTER_KEYS.has(key) || (key === 'location' && value.includes('='));
    const isHeader = SECTION_TYPES.has(key) && !isSetting;
    if (this.sections.isInside && !isSetting && (!isHeader || key === 'group')) return false;
    if (!isHeader && !isSetting && this.sections.property(line)) return true;

    this.stranger = undefined;
    if (isHeader) {
      this.inDatacenter = false;
      this.sections.header(key, value);
      return true;
    }
    this.sections.close();
    if (key === 'crs' || key === 'ha') this.setting(word, key, value);
    if (isSetting) this.inDatacenter = true;
    else this.stranger = { type: word, at: this.cursor.at };
    if (!isSetting && !this.inDatacenter) this.skip();
    return true;
  }

  private setting(word: string, key: 'crs' | 'ha', value: string): void {
    const { at, line } = this.cursor;
    if (line.startsWith('\uFEFF')) {
      this.parts.report.warn('byte-order-mark', 'A byte-order mark would make Proxmox lose this line.', at);
    }
    if (word !== key)
      this.parts.report.warn('option-syntax', `Proxmox reads "${key}" in lower case only.`, at);
    this.parts.addSetting(key, value, at);
  }

  /** A block of corosync.conf, or a line of `ha-manager status`. */
  private otherFile(line: string): boolean {
    const { cursor, parts } = this;
    if (COROSYNC_BLOCKS.has(BLOCK_START.exec(line)?.[1] ?? ''))
      this.blocks.push(readBlock(cursor, parts.report));
    else if (!readSummaryLine(parts, line, cursor.at)) return false;
    this.sections.close();
    this.stranger = undefined;
    return true;
  }

  private stray(line: string): void {
    const { cursor, parts, stranger } = this;
    if (TABLE_BORDER.test(line)) {
      parts.report.error(
        'table',
        'This is a table. Run the command again with "--output-format json".',
        cursor.at,
      );
      cursor.skipTo(cursor.text.length);
    } else if (!looksLikeProperty(line)) {
      this.skip();
    } else if (stranger) {
      parts.addSection({ type: stranger.type, id: '', properties: {} }, stranger.at);
    } else {
      parts.report.error(
        'missing-header',
        'This line belongs to no section. Is a "type: id" header missing?',
        cursor.at,
      );
    }
  }

  /** Never quotes the line, which may be of datacenter.cfg. */
  private skip(): void {
    this.firstStray ??= this.cursor.at;
    this.parts.report.warn(
      'skipped-line',
      'Skipped a line that is neither a header nor a property.',
      this.cursor.at,
    );
  }
}
