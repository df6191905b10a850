export { contentOf, pathOf, pathsIn, type EntryContent, type Write } from './entry-content';
export * from './schema';
export { invert, notMovedBack, type Inverse } from './undo/undo';
