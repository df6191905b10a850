import type { Properties } from '@berth/formats';
import type { Change, Conflict, MoveOption, ProxmoxCluster } from '@berth/model';

export type Entry = Record<string, unknown>;

/**
 * Proxmox answers with what it was given, a default that was spelled out included, and Terraform
 * relies on that. Berth's model holds only the meaning, so the spelling is kept beside it, by id.
 */
export type Spellings = ReadonlyMap<string, Properties>;

export interface Write {
  changes: Change[];
  /** By id. Null where Berth's own spelling will do. */
  spellings: Record<string, Properties | null>;
}

/** A standalone cluster, as one request sees it. */
export interface View {
  name: string;
  cluster: ProxmoxCluster;
  quorate: boolean;
  conflicts: readonly Conflict[];
  spellings: Spellings;
  /** Epoch seconds. */
  timestamp: number;
  motion(resource: string): MoveOption[];
  /** Gives the conflicts after the write, or throws a `Refusal`. The write is stored only if the request succeeds. */
  save(write: Write): readonly Conflict[];
}
