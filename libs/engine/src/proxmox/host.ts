import type { NodeState, ProxmoxNode } from '@berth/model';

/** What a node's local manager last told the manager. */
export type LocalMode = 'active' | NonNullable<ProxmoxNode['lastMode']>;

/** A node while the manager runs. */
export class Host {
  readonly name: string;
  state!: NodeState;
  fenced: boolean;
  mode!: LocalMode;
  /** Online, and not in maintenance. */
  usable!: boolean;
  /** Its local manager carries out what the manager asks. */
  acts!: boolean;

  constructor(
    public node: ProxmoxNode,
    readonly index: number,
    private readonly isDisarmed: boolean,
  ) {
    this.name = node.name;
    this.fenced = node.fenced;
    this.enter(node.state);
  }

  enter(state: NodeState): void {
    this.state = state;
    this.usable = state === 'online';
    this.acts = state !== 'offline' && !this.node.localManagerStopped;
    if (!this.acts) this.mode = this.node.lastMode ?? 'active';
    else if (state === 'maintenance') this.mode = 'maintenance';
    else this.mode = this.isDisarmed ? 'disarm' : 'active';
  }

  /** A node that shut down in maintenance stays in it for the manager, until it is fenced. */
  get isInMaintenance(): boolean {
    return this.state === 'maintenance' || (this.mode === 'maintenance' && !this.fenced);
  }

  /** The manager may yet fence it, or see it power off. */
  get isLeaving(): boolean {
    return (this.state === 'offline' && !this.fenced) || this.node.shuttingDown === true;
  }

  fence(): void {
    this.fenced = true;
    this.node = { ...this.node, fenced: true };
  }

  /** Ends a shutdown that waited for its resources to leave. */
  powerOff(): void {
    const { shuttingDown: _ended, ...node } = this.node;
    this.node = { ...node, state: 'offline', lastMode: 'maintenance' };
    this.enter('offline');
  }
}
