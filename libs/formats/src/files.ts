import type { Cluster, Finding } from '@berth/model';

/** Texts by file name. A name only labels findings: what a file is follows from its content. */
export type Files = Record<string, string>;

export interface ImportResult<Imported extends Cluster = Cluster> {
  cluster: Imported;
  findings: Finding[];
}

/** A major release of Proxmox VE. */
export type Release = 8 | 9;

export interface ExportOptions {
  /** Proxmox only. Default 9. */
  release?: Release;
  /** Proxmox only: the rules that the manager drops. Release 8 has no checks, and would obey them as groups. */
  droppedRules?: readonly string[];
  /** Pacemaker only: write agent parameters as they are, instead of masked. */
  withSecrets?: boolean;
}

export interface ExportResult {
  files: Files;
  /** Where the files go, and what they leave out. */
  notes: string[];
}
