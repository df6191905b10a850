import type { Source } from '../../report';
import { readRelease } from '../facts/nodes';
import { firstLine } from '../facts/records';
import { sourceOfFile, sourceOfHeading, sourceOfText, type FactSource } from '../facts/sources';
import { SECTION_TYPES, type Parts } from '../parts';
import { readReply } from '../replies';
import { readSummaryLine } from '../status/summary';
import { addBlock, BLOCK_START, votesIn, type Block } from './corosync';
import { Cursor } from './cursor';
import { DATACENTER_KEYS } from './datacenter';
import { JSON_START, JsonScanner } from './json';
import { looksLikeProperty, SectionScanner } from './sections';
import { isFileLabel, isLabel, isPromptOrHeading } from './surroundings';
import { readYaml, startsYaml } from './yaml';

const KEY_AND_VALUE = /^([A-Za-z][\w-]*):\s*(.*)$/s;
/** user.cfg has groups too, as in `group:admins:root@pam::`. */
const USER_ENTRY = /^group:[^:\s]+:/;
/** The lines by which `pveversion -v` is known, and any other of its lines. */
const MAIN_PACKAGE = /^(?:proxmox-ve|pve-manager|pve-ha-manager):\s/;
const PACKAGE = /^(?!(?:vm|ct):)[a-z\d][\w.+-]*:\s+(?:\d|not correctly installed|residual config|unknown)/;
const TABLE_BORDER = /^[┌╒+][─═-]{3}/;
const COROSYNC_BLOCKS = new Set(['logging', 'nodelist', 'nozzle', 'quorum', 'resources', 'system', 'totem']);

const WHAT_TO_GIVE =
  'Give the archive of the collecting command, files of /etc/pve under their own names, the output of ' +
  '"ha-manager status", the JSON of /cluster/resources, or a Pacemaker CIB.';

const endsFile = (line: string): boolean =>
  isFileLabel(line) || (isPromptOrHeading(line) && !line.startsWith('```'));

/** Reads a text that holds any of Proxmox's files, or several, telling each by its lines. */
export class Scanner {
  /** Whether any line was of a file that Berth reads. */
  recognised = false;
  private readonly cursor: Cursor;
  private readonly sections: SectionScanner;
  private readonly jsonValues: JsonScanner;
  private readonly blocks: Block[] = [];
  private firstStray: Source | undefined;
  /** A `key: value` line of no known kind: a setting that is none of Berth's business, unless properties follow. */
  private stranger: { type: string; at: Source } | undefined;
  /** The first such line of a run, until a known setting shows that the run is part of datacenter.cfg. */
  private firstStranger: Source | undefined;
  private inDatacenter = false;
  private inPackages = false;
  /** What the file's path, or the prompt above the current line, says that it is. */
  private source: FactSource | undefined;

  constructor(
    file: string,
    text: string,
    private readonly parts: Parts,
  ) {
    this.cursor = new Cursor(file, text);
    this.source = sourceOfFile(file) ?? sourceOfText(text);
    this.jsonValues = new JsonScanner(this.cursor, parts.report);
    this.sections = new SectionScanner(this.cursor, parts);
  }

  scan(): void {
    const { cursor, parts } = this;
    this.factFile(cursor.text.length);
    while (cursor.advance()) {
      while (JSON_START.test(cursor.line.trimStart())) this.reply(() => this.jsonValues.read());
      if (startsYaml(cursor, this.source !== undefined)) this.reply(() => readYaml(cursor, parts.report));
      else this.line(cursor.line.trim());
    }
    this.sections.close();
    this.skipStrangers();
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

  /** Reads the JSON or YAML that starts on the current line. */
  private reply(read: () => unknown): void {
    const { parts, source } = this;
    const { at } = this.cursor;
    this.sections.close();
    this.source = undefined;
    const reply = read();
    if (reply === undefined || readReply(parts, reply, at, source)) this.recognised = true;
    else
      parts.report.error('unknown-file', `This is no reply of Proxmox that Berth reads. ${WHAT_TO_GIVE}`, at);
  }

  private line(line: string): void {
    const { sections } = this;
    if (line === '') return sections.blank();
    if (line.startsWith('#')) return;
    if (isPromptOrHeading(line) || isLabel(line)) return this.heading(line);
    this.inPackages = MAIN_PACKAGE.test(line) || (this.inPackages && PACKAGE.test(line));
    if (this.inPackages) return this.package(line);
    const [, word, value = ''] = KEY_AND_VALUE.exec(line) ?? [];
    if (USER_ENTRY.test(line)) this.skip(this.cursor.at);
    else if (word !== undefined) this.keyAndValue(line, word, value);
    else if (this.otherFile(line)) this.recognised = true;
    else if (!sections.property(line)) this.stray(line);
  }

  /** In a paste, the command or heading above a file may give its path. */
  private heading(line: string): void {
    const { cursor, parts } = this;
    this.leaveSection();
    parts.report.info('pasted-line', 'Skipped a shell prompt or a label.', cursor.at);
    const named = sourceOfHeading(line);
    if (!named) return;
    this.source = named;
    this.factFile(cursor.startOfNext(endsFile));
  }

  /** Reads the lines up to `end` as the file that its path says it is, unless they are the API's JSON. */
  private factFile(end: number): void {
    const { cursor, parts, source } = this;
    const [lines, { at }] = [cursor.upTo(end), cursor];
    const first = firstLine(lines.text);
    if (!source?.parse || JSON_START.test(first) || TABLE_BORDER.test(first) || first.startsWith('---'))
      return;
    const start = { ...at, line: at.line + 1 };
    source.read(parts.facts, source.parse(lines, parts.report), parts.report, start);
    cursor.skipLinesBefore(end);
    this.source = undefined;
    this.recognised = true;
  }

  private package(line: string): void {
    const { cursor, parts } = this;
    this.leaveSection();
    this.recognised = true;
    const [, version] = /^pve-ha-manager:\s+(.*)/.exec(line) ?? [];
    if (version !== undefined) readRelease(parts.facts, version, parts.report, cursor.at);
  }

  /** A section's header, a line of datacenter.cfg, or a property that was typed with a colon. */
  private keyAndValue(line: string, word: string, value: string): void {
    const { sections } = this;
    const key = word.toLowerCase();
    // datacenter.cfg can have a "location" too, with coordinates.
    if (DATACENTER_KEYS.has(key) || (key === 'location' && value.includes('='))) {
      this.leaveSection();
      this.recognised = this.inDatacenter = true;
      this.firstStranger = undefined;
      if (key === 'crs' || key === 'ha') this.setting(word, key, value);
    } else if (SECTION_TYPES.has(key) && !(key === 'group' && sections.isInResource)) {
      this.skipStrangers();
      this.recognised = true;
      this.inDatacenter = false;
      this.stranger = undefined;
      sections.header(key, value);
    } else if (!sections.property(line)) {
      sections.close();
      this.stranger = { type: word, at: this.cursor.at };
      if (!this.inDatacenter) this.firstStranger ??= this.cursor.at;
    }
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
    if (COROSYNC_BLOCKS.has(BLOCK_START.exec(line)?.[1] ?? '')) addBlock(this.blocks, cursor, parts.report);
    else if (!readSummaryLine(parts, line, cursor.at)) return false;
    this.leaveSection();
    return true;
  }

  private stray(line: string): void {
    const { cursor, parts, stranger } = this;
    if (TABLE_BORDER.test(line)) {
      this.recognised ||= !line.startsWith('+');
      parts.report.error(
        'table',
        'This is a table. Run the command again with "--output-format json".',
        cursor.at,
      );
      cursor.skipTo(cursor.text.length);
    } else if (!looksLikeProperty(line)) {
      this.skip(cursor.at);
    } else if (stranger) {
      parts.rejectType(stranger.type, stranger.at);
      cursor.skipTo(cursor.text.length);
    } else {
      parts.report.error(
        'missing-header',
        'This line belongs to no section. Is a "type: id" header missing?',
        cursor.at,
      );
    }
  }

  private leaveSection(): void {
    this.sections.close();
    this.stranger = undefined;
  }

  private skipStrangers(): void {
    if (this.firstStranger) this.skip(this.firstStranger);
    this.firstStranger = undefined;
  }

  /** Never quotes the line, which may be of datacenter.cfg. */
  private skip(at: Source): void {
    this.firstStray ??= at;
    this.parts.report.warn('skipped-line', 'Skipped a line that is neither a header nor a property.', at);
  }
}
