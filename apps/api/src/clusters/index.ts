export { ClusterWrites, requireRevision, type LiveWriter, type Write } from './cluster-writes';
export { ClustersModule } from './clusters.module';
export { observedMoves } from './refresh';
export { Call, ClusterCall, ClusterController, Reads, Writes } from './routes/cluster-call';
export { ClusterDesk } from './routes/cluster-desk';
export { ClusterStore } from './storage/cluster-store';
export type { Entering, Revision, StoredCluster, Transition } from './storage/stored-cluster';
export { summaryOf } from './views';
export { ClusterWork } from './work/cluster-work';
