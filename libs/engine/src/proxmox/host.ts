import type { NodeState, ProxmoxNode } from '@berth/model';

/** A node while the manager runs. */
export class Host {
  readonly name: string;
  state: NodeState;
  fenced: boolean;
  /** Online, and not in maintenance. */
  usable: boolean;

  constructor(
    readonly node: ProxmoxNode,
    readonly index: number,
  ) {
    this.name = node.name;
    this.state = node.state;
    this.fenced = node.fenced;
    this.usable = node.state === 'online';
  }

  enter(state: NodeState): void {
    this.state = state;
    this.usable = state === 'online';
  }
}
