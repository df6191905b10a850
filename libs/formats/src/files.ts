import type { Cluster, Finding } from '@berth/model';

/** Texts by name or path. */
export type Files = Record<string, string>;

/** Files as the API takes them: each as text or, as an archive must be, as bytes. */
export type GivenFiles = Record<string, string | { base64: string }>;

/** One file or archive on its way into an import. */
export interface Input {
  path: string;
  /** Absent if it was not worth opening. */
  content?: string | Uint8Array | undefined;
  /** It only came with a folder, so it is passed over unless it is one of a cluster's files. */
  isOptional: boolean;
}

export interface ReimportOptions {
  /** Replace the cluster even if most of it would be lost. */
  confirmed?: boolean | undefined;
  /** Proxmox only: take what the files say of hardware, and leave the rest as it is stored. */
  hardwareOnly?: boolean | undefined;
}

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
