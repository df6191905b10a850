import { proxmoxNodeNameSchema } from '@berth/model';
import type { Report, Source } from '../../report';
import type { FactReader, Facts } from './facts';
import { readGuestConfig } from './guest-config';
import {
  readMappings,
  readMonitors,
  readOsdTree,
  readPools,
  readStorages,
  readVnets,
  readZones,
  STORAGE_TYPES,
} from './infrastructure';
import { readNetwork, readNodeStatus, readPackages, readQuorumDevice } from './nodes';
import {
  parseCephConf,
  parseGuestConfig,
  parseJobs,
  parseMappings,
  parseStorages,
  parseVnets,
  parseZones,
  type TextParser,
} from './records';
import { readJobs, readJobStates } from './replication';

const NODE = 'nodes/(?<node>[^/]+)';
const VMID = '(?<vmid>[1-9]\\d{2,8})';

/** By the end of a path in /etc/pve or in the API, without its extension. The first that matches counts. */
const SOURCES = (
  [
    [`(?:(?:${NODE}/)?(?<kind>qemu-server|lxc)/)?${VMID}`, readGuestConfig, parseGuestConfig],
    [`${NODE}/(?<kind>qemu|lxc)/${VMID}/config`, readGuestConfig, parseGuestConfig],
    [`${NODE}/network`, readNetwork],
    [`${NODE}/status`, readNodeStatus],
    [`${NODE}/replication`, readJobStates],
    ['apt/versions', readPackages],
    ['ceph/mon', readMonitors],
    ['ceph/osd', readOsdTree],
    ['ceph/pool', readPools],
    ['ceph', readMonitors, parseCephConf],
    ['storage', readStorages, parseStorages],
    ['replication', readJobs, parseJobs],
    ['(?<kind>pci|usb|dir|directory)', readMappings, parseMappings],
    ['zones', readZones, parseZones],
    ['vnets', readVnets, parseVnets],
    ['qdevice', readQuorumDevice],
  ] satisfies [string, FactReader, TextParser?][]
).map(([end, read, parse]) => ({ pattern: new RegExp(`(?:^|/)${end}$`), read, parse }));

export interface FactSource {
  /** Absent where only the API has these facts. */
  parse: TextParser | undefined;
  read: (facts: Facts, data: unknown, report: Report, at: Source) => void;
}

/** What a reply holds, by its path in the API. */
export function sourceOfReply(path: string): FactSource | undefined {
  for (const { pattern, read, parse } of SOURCES) {
    const match = pattern.exec(path);
    if (!match) continue;
    const { node, vmid, kind } = match.groups ?? {};
    return {
      parse,
      read(facts, data, report, at) {
        if (node !== undefined && !proxmoxNodeNameSchema.safeParse(node).success)
          report.error('invalid-entry', 'The folder under "nodes" must bear the name of a node.', at);
        else read(facts, data, { report, at, node, vmid, kind });
      },
    };
  }
  return undefined;
}

/** What a file holds, by its path. Windows adds `.txt` to a name unasked. */
export function sourceOfFile(path: string): FactSource | undefined {
  const [, stem] = /^(.*)\.(?:cfg|conf|json|ya?ml)(?:\.txt)?$/is.exec(path.replaceAll('\\', '/')) ?? [];
  // A bare number is a guest's only before `.conf`: 2027.json may be anything.
  const isOtherNumber = /(^|[/\\])\d+\.(cfg|json|ya?ml)/i.test(path) && !/(qemu-server|lxc)[/\\]/.test(path);
  return stem === undefined || isOtherNumber ? undefined : sourceOfReply(stem);
}

/** What follows a line such as `root@pve1:~# cat storage.cfg`, `qm config 100` or `==> lxc/101.conf <==`. */
export function sourceOfHeading(line: string): FactSource | undefined {
  const [, tool, vmid] = /\b(qm|pct) config (\d+)/.exec(line) ?? [];
  if (tool) return sourceOfReply(`${tool === 'qm' ? 'qemu-server' : 'lxc'}/${vmid}`);
  const [, path] = /\bpvesh get (\S+)/.exec(line) ?? [];
  return path
    ? sourceOfReply(path)
    : sourceOfFile(
        line
          .replace(/( <==|\]:?)$/, '')
          .split(/[\s[]/)
          .at(-1)!,
      );
}

const STORAGE_HEADER = new RegExp(`^(${STORAGE_TYPES.join('|')}):\\s*[\\w.-]+$`);

/** The two files that any of their headers gives away. */
export function sourceOfHeader(line: string): FactSource | undefined {
  if (STORAGE_HEADER.test(line)) return sourceOfReply('storage');
  return /^local:\s*\d+-\d+$/.test(line) ? sourceOfReply('replication') : undefined;
}
