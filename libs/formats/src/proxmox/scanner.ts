import type { Source } from '../report';
import { readRelease } from './facts/nodes';
import { sourceOfFile, sourceOfHeading, sourceOfHeader, type FactSource } from './facts/sources';
import { SECTION_TYPES, type Readings } from './readings';
import { readReply } from './replies';
import { readSummaryLine } from './status/summary';
import { addBlock, BLOCK_START, votesIn, type Block } from './text/corosync';
import { Cursor } from './text/cursor';
import { DATACENTER_KEYS } from './text/datacenter';
import { JSON_START, JsonScanner } from './text/json';
import { looksLikeProperty, SectionScanner } from './text/sections';
import { isFileLabel, isLabel, isPromptOrHeading } from './text/surroundings';
import { readYaml, startsYaml } from './text/yaml';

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

function endsFile(untrimmed: string): boolean {
  const line = untrimmed.trim();
  return isFileLabel(line) || (isPromptOrHeading(line) && !line.startsWith('```'));
}

/** Whether a line is past storage.cfg or replication.cfg, where nothing but their content has told them. */
function endsSections(line: string, areJobs: boolean): boolean {
  if (/^\s*(#|$)|^\s+[a-z][\w-]*(\s+[^\s{]|\s*$)/.test(line)) return false;
  const [, type] = /^\s*([a-z][\w-]*):\s*[\w.-]+\s*$/.exec(line) ?? [];
  if (type === undefined || SECTION_TYPES.has(type) || DATACENTER_KEYS.has(type)) return true;
  return MAIN_PACKAGE.test(line) || areJobs !== (type === 'local');
}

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
  private isHeaded = false;

  constructor(
    file: string,
    text: string,
    private readonly readings: Readings,
  ) {
    this.cursor = new Cursor(file, text);
    this.source = sourceOfFile(file);
    this.jsonValues = new JsonScanner(this.cursor, readings.report);
    this.sections = new SectionScanner(this.cursor, readings);
  }

  scan(): void {
    const { cursor, readings } = this;
    while (cursor.advance()) {
      while (JSON_START.test(cursor.line.trimStart())) this.reply(() => this.jsonValues.read());
      if (startsYaml(cursor, this.source !== undefined)) this.reply(() => readYaml(cursor, readings.report));
      else this.line(cursor.line.trim());
    }
    this.sections.close();
    this.skipStrangers();
    // An empty file says that there is nothing of its kind.
    if (!this.isHeaded && !this.recognised && this.source?.parse) this.emptyFile(this.source);
    const votes = votesIn(this.blocks, readings.report);
    if (votes) readings.votes.put('corosync.conf', votes, this.blocks[0]!.at);
    if (this.firstStray && !this.recognised) {
      readings.report.error(
        'unknown-file',
        `Berth cannot tell what this file is. ${WHAT_TO_GIVE}`,
        this.firstStray,
      );
    }
  }

  /** Reads the JSON or YAML that starts on the current line. */
  private reply(read: () => unknown): void {
    const { readings, source } = this;
    const { at } = this.cursor;
    this.sections.close();
    this.source = undefined;
    const reply = read();
    if (reply === undefined || readReply(readings, reply, at, source)) this.recognised = true;
    else
      readings.report.error(
        'unknown-file',
        `This is no reply of Proxmox that Berth reads. ${WHAT_TO_GIVE}`,
        at,
      );
  }

  private line(line: string): void {
    const { sections } = this;
    if (line === '') return sections.blank();
    if (line.startsWith('#')) return;
    if (isPromptOrHeading(line) || isFileLabel(line)) return this.heading(line);
    if (this.source?.parse && !TABLE_BORDER.test(line)) return this.factFile(this.source, endsFile);
    if (isLabel(line)) return this.heading(line);
    const unnamed = sourceOfHeader(line);
    if (unnamed) return this.factFile(unnamed, (next) => endsSections(next, line.startsWith('local:')));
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
    this.leaveSection();
    this.readings.report.info('pasted-line', 'Skipped a shell prompt or a label.', this.cursor.at);
    const named = sourceOfHeading(line);
    // An empty file leaves no line under its heading, which must not name the next one.
    if (this.isHeaded && endsFile(line)) this.source = undefined;
    if (named) [this.source, this.isHeaded] = [named, true];
  }

  /** Reads a file of hardware, from the current line up to the first that `isPast` it. */
  private factFile({ parse, read }: FactSource, isPast: (line: string) => boolean): void {
    const { cursor, readings } = this;
    const { at } = cursor;
    this.leaveSection();
    const lines = cursor.takeUntil(cursor.startOfNext(isPast));
    read(readings.facts, parse!(lines, readings.report), readings.report, at);
    this.source = undefined;
    this.recognised = true;
  }

  private emptyFile({ parse, read }: FactSource): void {
    const {
      cursor: { file },
      readings: { facts, report },
    } = this;
    read(facts, parse!(new Cursor(file, ''), report), report, { file, line: 1 });
  }

  private package(line: string): void {
    const { cursor, readings } = this;
    this.leaveSection();
    this.recognised = true;
    const [, version] = /^pve-ha-manager:\s+(.*)/.exec(line) ?? [];
    if (version !== undefined) readRelease(readings.facts, version, readings.report, cursor.at);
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
      this.readings.report.warn(
        'byte-order-mark',
        'A byte-order mark would make Proxmox lose this line.',
        at,
      );
    }
    if (word !== key)
      this.readings.report.warn('option-syntax', `Proxmox reads "${key}" in lower case only.`, at);
    this.readings.addSetting(key, value, at);
  }

  /** A block of corosync.conf, or a line of `ha-manager status`. */
  private otherFile(line: string): boolean {
    const { cursor, readings } = this;
    if (COROSYNC_BLOCKS.has(BLOCK_START.exec(line)?.[1] ?? ''))
      addBlock(this.blocks, cursor, readings.report);
    else if (!readSummaryLine(readings, line, cursor.at)) return false;
    this.leaveSection();
    return true;
  }

  private stray(line: string): void {
    const { cursor, readings, stranger } = this;
    if (TABLE_BORDER.test(line)) {
      this.recognised ||= !line.startsWith('+');
      readings.report.error(
        'table',
        'This is a table. Run the command again with "--output-format json".',
        cursor.at,
      );
      cursor.skipTo(cursor.text.length);
    } else if (!looksLikeProperty(line)) {
      this.skip(cursor.at);
    } else if (stranger) {
      readings.rejectType(stranger.type, stranger.at);
      cursor.skipTo(cursor.text.length);
    } else {
      readings.report.error(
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
    this.readings.report.warn('skipped-line', 'Skipped a line that is neither a header nor a property.', at);
  }
}
