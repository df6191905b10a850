import type { Cluster, Manager } from '@berth/model';
import type { ExportOptions, ExportResult } from './files';
import { exportPacemaker } from './pacemaker/export';
import { exportProxmox } from './proxmox/export/files';

type Exporter<Exported> = (cluster: Exported, options: ExportOptions) => ExportResult;

const EXPORTERS: { [Name in Manager]: Exporter<Extract<Cluster, { manager: Name }>> } = {
  proxmox: exportProxmox,
  pacemaker: exportPacemaker,
};

/** Writes a cluster as files that its manager reads, and that import to the same cluster. */
export function exportFiles(cluster: Cluster, options: ExportOptions = {}): ExportResult {
  return (EXPORTERS[cluster.manager] as Exporter<Cluster>)(cluster, options);
}
