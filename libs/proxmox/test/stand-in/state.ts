import { createHash } from 'node:crypto';

export type Entry = Record<string, string | number>;
export type ConfigFile = Map<string, Entry>;

export interface StandInNode {
  online: boolean;
  /** An offline node's sizes, and its guests', are forgotten after about five minutes. */
  forgotten?: boolean;
  maintenance?: boolean;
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
}

export interface Service {
  node: string;
  state: string;
  target?: string;
  maintenance_node?: string;
}

export const GIB = 2 ** 30;
export const AUDITOR = { 'Sys.Audit': 1, 'VM.Audit': 1 };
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
  permissions: Record<string, Record<string, number>> = { '/': HA_ADMINISTRATOR };
  /** Whether a requested move completes at once, or stays in flight until `finishMoves`. */
  movesAtOnce = true;
  managerSilentSeconds = 0;

  constructor(public version: string) {}

  get major(): number {
    return Number.parseInt(this.version);
  }

  addNode(name: string): void {
    this.nodes.set(name, { online: true, votes: 1, maxcpu: 16, maxmem: 64 * GIB });
  }

  addGuest(sid: string, node: string, guest: Partial<StandInGuest> = {}): void {
    const name = `guest-${sid.slice(3)}`;
    this.guests.set(sid, { node, name, running: true, maxcpu: 2, maxmem: 4 * GIB, busy: 0.25, ...guest });
  }

  manage(sid: string, config: Entry = {}): void {
    this.resources.set(sid, config);
    this.followRequestedState(sid);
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
    for (let at = path; ; at = at.replace(/\/[^/]*$/, '') || '/') {
      const granted = this.permissions[at];
      if (granted) return at === path ? privilege in granted : granted[privilege] === 1;
      if (at === '/') return false;
    }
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
