import { createHash } from 'node:crypto';

export type Entry = Record<string, string | number>;
export type ConfigFile = Map<string, Entry>;

export interface StandInNode {
  online: boolean;
  /** An offline node's sizes, and its guests', are forgotten after about five minutes. */
  forgotten?: boolean;
  maintenance?: boolean;
  /** Its name does not resolve. */
  unresolved?: boolean;
  /** Its local manager has stopped, after reporting this mode. */
  stoppedInMode?: string;
  bridges: string[];
  votes: number;
  maxcpu: number;
  maxmem: number;
}

export interface StandInGuest {
  node: string;
  name: string;
  running: boolean;
  maxcpu: number;
  maxmem: number;
  /** The share of its CPUs and memory in use. */
  busy: number;
  template?: boolean;
  paused?: boolean;
  config: Entry;
}

export interface Service {
  node: string;
  state: string;
  target?: string;
  maintenance_node?: string;
}

export const GIB = 2 ** 30;
export const AUDITOR = {
  'Sys.Audit': 1,
  'VM.Audit': 1,
  'Datastore.Audit': 1,
  'Mapping.Audit': 1,
  'SDN.Audit': 1,
};

/** The pve-ha-manager of each Proxmox VE. */
const HA_RELEASES = { '8': '4.0.7', '9.0': '5.0.4', '9.1': '5.1.3', '9.2': '5.2.0' };
export const HA_ADMINISTRATOR = { ...AUDITOR, 'Sys.Console': 1, 'Sys.Modify': 1 };

/** What a Proxmox cluster knows. It places nothing by itself: a test plays the manager. */
export class ClusterState {
  name = 'lab';
  quorate = true;
  readonly nodes = new Map<string, StandInNode>();
  readonly guests = new Map<string, StandInGuest>();
  readonly services = new Map<string, Service>();
  readonly resources: ConfigFile = new Map();
  readonly rules: ConfigFile = new Map();
  readonly groups: ConfigFile = new Map();
  options: Record<string, unknown> = { keyboard: 'en-us', http_proxy: 'http://proxy:hunter2@127.0.0.1:3128' };
  qdevice: Entry = {};
  /** The token's privileges by path. None at all stands for NoAccess. */
  permissions: Record<string, Record<string, number>> = { '/': HA_ADMINISTRATOR };
  /** Whether a requested move completes at once, or stays in flight until `finishMoves`. */
  movesAtOnce = true;
  /** Whether the manager acts on each write at once, or only in `runManager`. */
  actsAtOnce = true;
  managerSilentSeconds = 0;
  /** Until it has, it knows no nodes. */
  managerHasRun = false;
  disarm: 'freeze' | 'ignore' | undefined;
  /** Answers of the cluster's own lists, such as `/storage`, and of a node's, such as `ceph/mon`. */
  readonly lists: Record<string, unknown> = {
    '/storage': [
      { storage: 'local-lvm', type: 'lvmthin' },
      { storage: 'nas', type: 'nfs', shared: 1 },
    ],
  };
  private readonly edited = new Set<string>();
  private readonly queuedMoves: [sid: string, target: string, kind: string][] = [];

  constructor(public version: string) {}

  get major(): number {
    return Number.parseInt(this.version);
  }

  get haRelease(): string {
    return HA_RELEASES[this.major < 9 ? '8' : this.version.slice(0, 3)];
  }

  addNode(name: string): void {
    this.nodes.set(name, { online: true, votes: 1, maxcpu: 16, maxmem: 64 * GIB, bridges: ['vmbr0'] });
  }

  addGuest(sid: string, node: string, guest: Partial<StandInGuest> = {}): void {
    const name = `guest-${sid.slice(3)}`;
    const disk = `nas:${sid.slice(3)}/disk-0.raw`;
    const config = sid.startsWith('vm')
      ? { scsi0: disk, net0: 'virtio=BC:24:11:00:00:01,bridge=vmbr0', cipassword: 'hunter2' }
      : { rootfs: disk, net0: 'name=eth0,bridge=vmbr0', description: 'root password: hunter2' };
    this.guests.set(sid, {
      node,
      name,
      config,
      running: true,
      maxcpu: 2,
      maxmem: 4 * GIB,
      busy: 0.25,
      ...guest,
    });
  }

  manage(sid: string, config: Entry = {}): void {
    this.resources.set(sid, config);
    this.managerHasRun = true;
    this.followRequestedState(sid);
  }

  edit(sid: string, config: Entry): void {
    this.resources.set(sid, config);
    this.edited.add(sid);
    if (this.actsAtOnce) this.runManager();
  }

  queueMove(sid: string, target: string, kind: string): void {
    this.queuedMoves.push([sid, target, kind]);
    if (this.actsAtOnce) this.runManager();
  }

  /** One round. Any change of a resource's state makes the manager forget its move. */
  runManager(): void {
    const moves = this.queuedMoves.splice(0);
    if (this.disarm) return;
    const changed = new Set<string>();
    for (const sid of this.edited) {
      const was = this.services.get(sid)?.state;
      if (this.resources.has(sid)) this.manage(sid, this.resources.get(sid));
      if (this.services.get(sid)?.state !== was) changed.add(sid);
    }
    this.edited.clear();
    for (const [sid, target, kind] of moves) {
      const { online, maintenance } = this.nodes.get(target)!;
      if (this.services.has(sid) && !changed.has(sid) && online && !maintenance)
        this.startMove(sid, target, kind);
    }
  }

  followRequestedState(sid: string): void {
    const guest = this.guests.get(sid)!;
    const { state = 'started' } = this.resources.get(sid) ?? { state: 'ignored' };
    if (state === 'ignored') return void this.services.delete(sid);
    guest.running = state === 'started' || state === 'enabled';
    this.services.set(sid, { node: guest.node, state: guest.running ? 'started' : 'stopped' });
  }

  startMove(sid: string, target: string, state = 'migrate'): void {
    Object.assign(this.services.get(sid)!, { state, target });
    if (this.movesAtOnce) this.finishMoves();
  }

  finishMoves(): void {
    for (const [sid, { target }] of this.services) if (target) this.place(sid, target);
  }

  place(sid: string, node: string): void {
    this.guests.get(sid)!.node = node;
    this.followRequestedState(sid);
  }

  may(path: string, privilege: string): boolean {
    return privilege in this.privilegesOn(path);
  }

  privilegesOn(path: string): Record<string, number> {
    if (this.permissions[path]) return this.permissions[path];
    const inherited = path === '/' ? {} : this.privilegesOn(path.replace(/\/[^/]*$/, '') || '/');
    return Object.fromEntries(Object.entries(inherited).filter(([, propagates]) => propagates));
  }
}

export function digestOf(file: ConfigFile): string {
  return createHash('sha1')
    .update(JSON.stringify([...file]))
    .digest('hex');
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly errors?: Record<string, string>,
  ) {
    super(message);
  }
}
