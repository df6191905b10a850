import { listOf, type Unsupported } from '@berth/model';
import type { Run } from '../scheduler';

export function unsupportedOf(run: Run): Unsupported[] {
  const { cluster, config } = run;
  const { bundles, remoteConnections: connections } = config;
  const found: (Unsupported | false)[] = [
    bundles.length > 0 && {
      code: 'bundle',
      message: `Berth does not place bundles (${listOf(bundles)}), nor count the room that they take.`,
      resources: bundles,
    },
    connections.length > 0 && {
      code: 'remote-node',
      message: `Berth does not model the remote or guest nodes of ${listOf(connections)}, nor what runs on them.`,
      resources: connections,
    },
    cluster.kept.constraints?.children !== undefined && {
      code: 'unread-constraint',
      message: 'The CIB has constraints that Berth could not read. They are kept, but not applied.',
    },
    run.isExhausted && {
      code: 'too-complex',
      message: 'The colocation rules join resources along too many paths for Berth to weigh them all.',
    },
  ];
  return found.filter((item) => item !== false);
}
