import { proxmoxNodeNameSchema, votesSchema } from '@berth/model';
import { isPlainObject } from 'es-toolkit';
import { z } from 'zod';
import type { Source } from '../report';
import type { Properties } from './config/section';
import { exportedFactsSchema, isExportedFacts } from './export/facts';
import { readStorageRow } from './facts/infrastructure';
import type { FactSource } from './facts/sources';
import type { Readings } from './readings';
import { figure, parseOrReport, truth, word } from './status/fields';
import { readGuestRow, readNodeRow } from './status/inventory';
import { isManagerStatus, readLocalManager, readManagerStatus } from './status/manager';
import { readSummaryLine } from './status/summary';
import { DATACENTER_KEYS } from './text/datacenter';

type Entry = Record<string, unknown>;

/** What the API adds to a section, and its file does not hold. */
const API_KEYS = new Set(['rule', 'sid', 'type', 'digest', 'order', 'errors']);
const SUMMARY_TYPES = new Set<unknown>(['quorum', 'master', 'lrm', 'service', 'fencing']);

const nodeName = word(proxmoxNodeNameSchema);
const memberSchema = z.object({ name: nodeName, online: truth });
const voterSchema = z.object({ name: nodeName, quorum_votes: figure(votesSchema) });

const membersFileSchema = z.record(proxmoxNodeNameSchema, z.object({ online: truth }));
const LOCAL_MANAGER_FILE = /(?:^|[/\\])nodes[/\\]([^/\\]+)[/\\]lrm_status$/;

/**
 * Reads a parsed reply of Proxmox's API, with or without its `data` wrapper. False if it is none that Berth knows.
 * `source` is what its path says that it is.
 */
export function readReply(readings: Readings, reply: unknown, at: Source, source?: FactSource): boolean {
  const json: unknown = isPlainObject(reply) && 'data' in reply ? reply.data : reply;
  const [, node] = LOCAL_MANAGER_FILE.exec(at.file ?? '') ?? [];
  if (source) source.read(readings.facts, json, readings.report, at);
  else if (node !== undefined) readLocalManager(readings, node, json, at);
  else return readByContent(readings, json, at);
  return true;
}

function readByContent(readings: Readings, json: unknown, at: Source): boolean {
  if (Array.isArray(json)) return readList(readings, json, at);
  if (!isPlainObject(json)) return false;
  if (isManagerStatus(json)) {
    readManagerStatus(readings, json, at);
    return true;
  }
  if (isExportedFacts(json)) {
    readings.exported = parseOrReport(exportedFactsSchema, json, 'The hardware', readings.report, at);
    return true;
  }
  if ('nodename' in json && 'version' in json) return readMembersFile(readings, json.nodelist ?? {}, at);
  if (Array.isArray(json.nodelist)) return readList(readings, json.nodelist, at);
  return readEntry(readings, json, 'The reply', at) || readDatacenter(readings, json, at);
}

function readList(readings: Readings, list: unknown[], at: Source): boolean {
  const voters = list.filter((entry) => isPlainObject(entry) && 'quorum_votes' in entry);
  if (voters.length > 0) return readVoters(readings, voters, at);
  const known = list.filter(
    (entry, i) => isPlainObject(entry) && readEntry(readings, entry, `Entry ${i + 1}`, at),
  );
  return list.length === 0 || known.length > 0;
}

/** /etc/pve/.members. */
function readMembersFile(readings: Readings, nodelist: unknown, at: Source): boolean {
  const members = parseOrReport(membersFileSchema, nodelist, 'The node list', readings.report, at) ?? {};
  for (const [name, { online }] of Object.entries(members)) readings.members.put(name, online, at);
  return true;
}

/** False for an entry of another kind, such as a pool. */
function readEntry(readings: Readings, entry: Entry, what: string, at: Source): boolean {
  const { type, rule, sid, group, ...rest } = entry;
  if (type === 'qemu' || type === 'lxc') {
    readGuestRow(readings, entry, what, at);
  } else if (type === 'node' && 'online' in entry) {
    const member = parseOrReport(memberSchema, entry, what, readings.report, at);
    if (member) readings.members.put(member.name, member.online, at);
  } else if (type === 'node') {
    readNodeRow(readings, entry, what, at);
  } else if (type === 'storage') {
    readStorageRow(readings.facts, entry);
  } else if (SUMMARY_TYPES.has(type) && typeof entry.status === 'string') {
    readSummaryLine(readings, `${String(type)} ${entry.status}`, at);
  } else if (typeof rule === 'string' && typeof type === 'string') {
    readings.addSection({ type, id: rule, properties: propertiesIn(entry) }, at);
    readings.listedRules.add(rule);
  } else if (typeof sid === 'string') {
    const [kind = '', id = ''] = sid.split(':', 2);
    readings.addSection({ type: kind, id, properties: propertiesIn(entry) }, at);
  } else if (typeof group === 'string') {
    readings.addSection({ type: 'group', id: group, properties: propertiesIn(rest) }, at);
  } else {
    return false;
  }
  return true;
}

function readVoters(readings: Readings, entries: unknown[], at: Source): boolean {
  const voters = parseOrReport(z.array(voterSchema), entries, 'The node list', readings.report, at) ?? [];
  const nodes = new Map(voters.map(({ name, quorum_votes }) => [name, quorum_votes ?? 1]));
  // The list says nothing of a quorum device, so corosync.conf outranks it.
  if (readings.votes.size === 0)
    readings.votes.set('node list', { nodes, deviceVotes: 0, twoNode: false }, at);
  return true;
}

/** Nothing but `crs` and `ha` is read: the rest can hold a proxy's password. */
function readDatacenter(readings: Readings, json: Entry, at: Source): boolean {
  for (const key of ['crs', 'ha'] as const) {
    const value = json[key];
    if (typeof value === 'string') readings.addSetting(key, value, at);
    else if (isPlainObject(value)) readings.addSetting(key, propertiesIn(value), at);
  }
  const keys = Object.keys(json);
  return keys.length === 0 || keys.some((key) => DATACENTER_KEYS.has(key) || key === 'allowed-tags');
}

function propertiesIn(entry: Entry): Properties {
  const set = Object.entries(entry).filter(
    ([key, value]) => !API_KEYS.has(key) && value !== null && value !== undefined,
  );
  return Object.fromEntries(set.map(([key, value]) => [key, propertyValue(value)]));
}

function propertyValue(value: unknown): string | number {
  if (typeof value === 'string' || typeof value === 'number') return value;
  if (typeof value === 'boolean') return Number(value);
  return Array.isArray(value) && value.every((item) => typeof item === 'string') ? value.join(',') : '?';
}
