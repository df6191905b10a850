export * from '../../cluster/name-field';
