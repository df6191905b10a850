export * from '../../cluster/new-cluster';
