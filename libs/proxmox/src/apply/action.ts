import type { Change } from '@berth/model';
import type { HaList, Params } from '../wire/params';
import type { Expectation } from './expectation';

/** A request to Proxmox's API. Each also has a command. */
export type Call = { summary: string; params: Params; undo: Change[] } & (
  | { on: HaList; verb: 'create' | 'update' | 'delete'; id: string }
  | { on: 'resources'; verb: 'migrate' | 'relocate'; id: string }
  | { on: 'options'; verb: 'update' }
);

/** A command that Berth only writes down. */
export interface ShellCommand {
  on: 'shell';
  summary: string;
  words: string[];
  /** Where it must run. Absent: on any node. */
  node?: string;
}

export interface Wait {
  on: 'manager';
  until: Expectation[];
}

export type Action = Call | ShellCommand | Wait;

export function isCall(action: Action): action is Call {
  return action.on !== 'shell' && action.on !== 'manager';
}

export function isMove({ verb }: Call): boolean {
  return verb === 'migrate' || verb === 'relocate';
}

export function waitFor(until: Expectation[]): Wait[] {
  return until.length > 0 ? [{ on: 'manager', until }] : [];
}
