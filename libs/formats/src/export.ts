import type { Cluster } from '@berth/model';
import type { ExportOptions, ExportResult } from './files';
import { exportPacemaker } from './pacemaker/export';
import { exportProxmox } from './proxmox/export/files';

/** Writes a cluster as files that its manager reads, and that import to the same cluster. */
export function exportFiles(cluster: Cluster, options: ExportOptions = {}): ExportResult {
  return cluster.manager === 'proxmox' ? exportProxmox(cluster, options) : exportPacemaker(cluster, options);
}
