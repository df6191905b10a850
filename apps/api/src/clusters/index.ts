export { Call, ClusterCall, ClusterController, Reads, Stored, Writes } from './routes/cluster-call';
export { ClusterStorageModule } from './storage/cluster-storage.module';
export { ClusterStore } from './storage/cluster-store';
export { requireRevision, type Revision, type StoredCluster } from './storage/stored-cluster';
