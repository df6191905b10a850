import type { Report } from '../../report';
import type { Cursor } from '../text/cursor';
import { isFileLabel, isLabel, isPromptOrHeading } from '../text/surroundings';

// Each turns a file's text into what the API answers for the same facts. No line is ever quoted: it may hold a secret.

type Entry = Record<string, unknown>;
export type TextParser = (cursor: Cursor, report: Report) => unknown;

/** Moves to the next line that says something, and gives it trimmed. */
function nextLine(cursor: Cursor): string | undefined {
  while (cursor.advance()) {
    const line = cursor.line.trim();
    if (line !== '' && !line.startsWith('#') && !isPromptOrHeading(line)) return line;
  }
  return undefined;
}

const SNAPSHOT = /^[ \t]*\[(?!pending\])[\w-]+\]/im;

/** A guest's current configuration. The sections that follow it are snapshots and pending changes. */
export const parseGuestConfig: TextParser = (cursor, report) => {
  const config = new Map<string, string>();
  for (let line = nextLine(cursor); line !== undefined; line = nextLine(cursor)) {
    if (isFileLabel(line)) continue;
    if (isLabel(line)) {
      if (SNAPSHOT.test(cursor.text.slice(cursor.start))) config.set('parent', '');
      break;
    }
    const [, key, value] = /^([a-z][\w.-]*)\s*[:=]\s*(.*)$/s.exec(line) ?? [];
    if (key === undefined) report.error('invalid-line', 'Expected a line such as "cores: 2".', cursor.at);
    else config.set(key, value!);
  }
  return Object.fromEntries(config);
};

/** Sections of `key value` lines. A key without a value is a flag, and `map` may be repeated. */
function sectionParser(header: RegExp, idKey: string, example: string): TextParser {
  return (cursor, report) => {
    const entries: Entry[] = [];
    for (let line = nextLine(cursor); line !== undefined; line = nextLine(cursor)) {
      if (isLabel(line)) continue;
      const { type, id } = header.exec(line)?.groups ?? {};
      const [, key, value] = /^([a-z][\w-]*)(?:\s+(.*))?$/is.exec(line) ?? [];
      const entry = entries.at(-1);
      if (id !== undefined) entries.push({ type: type?.toLowerCase(), [idKey]: id, map: [] });
      else if (!entry || key === undefined)
        report.error('invalid-line', `Expected a header such as "${example}", or a property.`, cursor.at);
      else if (key === 'map') (entry.map as unknown[]).push(value);
      else entry[key] ??= value ?? 1;
    }
    return entries;
  };
}

const TYPED_HEADER = /^(?<type>[a-z][\w-]*):\s*(?<id>\S+)$/i;

export const parseStorages = sectionParser(TYPED_HEADER, 'storage', 'dir: local');
export const parseJobs = sectionParser(TYPED_HEADER, 'id', 'local: 100-0');
export const parseZones = sectionParser(TYPED_HEADER, 'zone', 'vlan: office');
export const parseVnets = sectionParser(TYPED_HEADER, 'vnet', 'vnet: lan');
export const parseMappings = sectionParser(
  /^(?!(?:mdev|live-migration-capable)$)(?<id>[\w-]+)$/,
  'id',
  'gpu0',
);

/** The monitors that ceph.conf names. */
export const parseCephConf: TextParser = (cursor) => {
  const monitors: Entry[] = [];
  let monitor: Entry | undefined;
  for (let line = nextLine(cursor); line !== undefined; line = nextLine(cursor)) {
    if (isLabel(line)) {
      const [, name] = /^\[mon\.(.+)\]$/.exec(line) ?? [];
      monitor = name === undefined ? undefined : { name };
      if (monitor) monitors.push(monitor);
    } else if (monitor) monitor.host ??= /^host\s*=\s*(\S+)/.exec(line)?.[1];
  }
  return monitors;
};

/** `local:vm-100-disk-0,size=8G`, where the part without a key belongs to `mainKey`. */
export function parsePropertyString(text: string, mainKey = ''): Map<string, string> {
  const properties = new Map<string, string>();
  for (const part of text.split(',')) {
    const equals = part.indexOf('=');
    const key = equals < 0 ? mainKey : part.slice(0, equals).trim();
    if (!properties.has(key)) properties.set(key, part.slice(equals + 1).trim());
  }
  return properties;
}

export const isOn = (value: unknown): boolean => /^(1|on|yes|true)$/i.test(String(value));
