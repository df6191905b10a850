import { bytesSchema, cpusSchema, nameSchema } from '@berth/model';
import { isPlainObject } from 'es-toolkit';
import { z } from 'zod';
import type { Report, Source } from '../../report';
import { figure, parseOrReport, word } from '../status/fields';
import type { FactReader, Facts } from './facts';

const BRIDGE_TYPES = new Set(['bridge', 'OVSBridge', 'vnet']);
const interfacesSchema = z.array(z.object({ iface: word(nameSchema), type: z.string().default('bridge') }));

export const readNetwork: FactReader = ({ nodes }, data, { report, at, node = '' }) => {
  const interfaces = parseOrReport(interfacesSchema, data, 'The list of interfaces', report, at);
  const bridges = interfaces?.filter(({ type }) => BRIDGE_TYPES.has(type)).map(({ iface }) => iface);
  if (bridges) nodes.set(node, { ...nodes.get(node), bridges: bridges.sort() });
};

const statusSchema = z.object({
  cpuinfo: z.object({ cpus: figure(cpusSchema), model: nameSchema.optional().catch(undefined) }),
  memory: z.object({ total: figure(bytesSchema) }).optional(),
});

export const readNodeStatus: FactReader = ({ nodes }, data, { report, at, node = '' }) => {
  const { cpuinfo, memory } = parseOrReport(statusSchema, data, "The node's status", report, at) ?? {};
  nodes.set(node, {
    ...nodes.get(node),
    ...(cpuinfo?.cpus && { cpus: cpuinfo.cpus }),
    ...(cpuinfo?.model && { cpuModel: cpuinfo.model }),
    ...(memory?.total && { memory: memory.total }),
  });
};

const packagesSchema = z.array(z.object({ Package: z.string(), OldVersion: z.string().optional() }));

/** `OldVersion` is the one that is installed, and `Version` the one on offer. */
export const readPackages: FactReader = (facts, data, { report, at }) => {
  const packages = parseOrReport(packagesSchema, data, 'The list of packages', report, at);
  const installed = packages?.find(({ Package }) => Package === 'pve-ha-manager')?.OldVersion;
  if (installed !== undefined) readRelease(facts, installed, report, at);
};

/** Nodes differ during an upgrade. Any may be the master, so the oldest counts. */
export function readRelease(facts: Facts, version: string, report: Report, at: Source): void {
  const [, major, minor, patch = '0'] = /^(\d{1,3})\.(\d{1,3})(?:[.-](\d{1,3}))?(?!\d)/.exec(version) ?? [];
  if (major === undefined)
    return report.warn('unknown-release', 'This is no version of pve-ha-manager, so Berth ignores it.', at);
  const release = `${major}.${minor}.${patch}`;
  if (!facts.release || release.localeCompare(facts.release, 'en', { numeric: true }) < 0)
    facts.release = release;
}

export const readQuorumDevice: FactReader = (facts, data, { report, at }) => {
  if (!isPlainObject(data)) return report.error('invalid-entry', "Expected a quorum device's status.", at);
  if (data.State === undefined) return;
  facts.quorumDevice = { connected: data.State === 'Connected', lastManStanding: data.Algorithm === 'LMS' };
  if (!facts.quorumDevice.connected) {
    const message = 'The quorum device is not connected. Its votes are expected, but not cast.';
    report.warn('quorum-device-down', message, at);
  }
};
