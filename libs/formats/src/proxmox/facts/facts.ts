import type { Ceph, Guest, Hardware, Mapping, ProxmoxNode, Storage } from '@berth/model';
import type { Report, Source } from '../../report';

export interface GuestConfig extends Pick<Guest, 'id' | 'name' | 'cpus' | 'memory'> {
  /** Undefined if the file's path does not tell. */
  node: string | undefined;
  isTemplate: boolean;
  /** Undefined if a line that matters cannot be read. */
  hardware: Omit<Hardware, 'readOn' | 'volumesOn' | 'replicas'> | undefined;
  at: Source;
}

export interface ReplicationJob {
  id: string;
  vmid: string;
  source: string | undefined;
  target: string;
  schedule: string;
  disabled: boolean;
}

export interface ReplicationState {
  /** Seconds since 1970, and 0 if it has never synced. */
  lastSync: number;
  failing: boolean;
}

/** What decides where guests can run. A list that is undefined was not read. */
export class Facts {
  /** By the guest's number, which VMs and containers share. */
  readonly guests = new Map<string, GuestConfig>();
  readonly nodes = new Map<string, Partial<Pick<ProxmoxNode, 'bridges' | 'cpuModel' | 'cpus' | 'memory'>>>();
  storages?: Storage[];
  /** What /cluster/resources shows of them, which is less. */
  readonly listedStorages = new Map<string, Storage & { nodes: string[] }>();
  readonly mappings = new Map<Mapping['kind'], Mapping[]>();
  /** The nodes of each zone that is not on all. */
  zones?: Map<string, string[] | undefined>;
  vnets?: { id: string; zone: string }[];
  jobs?: ReplicationJob[];
  readonly jobStates = new Map<string, ReplicationState>();
  readonly ceph: Partial<Ceph> = {};
  release?: string;
  quorumDevice?: { connected: boolean; lastManStanding: boolean };

  get isEmpty(): boolean {
    const { guests, nodes, mappings, jobStates, storages, zones, vnets, jobs, release, quorumDevice } = this;
    const count = guests.size + nodes.size + mappings.size + jobStates.size + Object.keys(this.ceph).length;
    return count === 0 && ![storages, zones, vnets, jobs, release, quorumDevice].some(Boolean);
  }
}

export const vmidOf = (guestId: string): string => guestId.slice(3);

/** Where a file or reply comes from, and what its path says of it. */
export interface Origin {
  report: Report;
  at: Source;
  node?: string | undefined;
  vmid?: string | undefined;
  kind?: string | undefined;
}

/** Takes the same records from a file's text and from the API's reply. */
export type FactReader = (facts: Facts, data: unknown, origin: Origin) => void;
