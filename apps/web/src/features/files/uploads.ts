import { isPrivateFolder, LIMITS, mayBeClusterFile, type ReimportRequest } from '@berth/model';
import { groupBy, sumBy } from 'es-toolkit';
import { formatBytes } from '../../ui';

export type Files = ReimportRequest['files'];

/** A file with its path from the folder that was chosen, if one was. */
export type Chosen = readonly [path: string, file: File];

export const pathsOf = (files: File[]): Chosen[] =>
  files.map((file) => [file.webkitRelativePath || file.name, file]);

/** What was dropped, with all that its folders hold. */
export async function droppedFiles({ items }: DataTransfer): Promise<Chosen[]> {
  // The items are gone once the event is over, so nothing may be awaited before all are taken.
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const lists = dropped.map(async ([entry, file]) =>
    entry?.isDirectory ? filesIn(entry) : pathsOf(file ? [file] : []),
  );
  return (await Promise.all(lists)).flat();
}

async function filesIn(entry: FileSystemEntry): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  const nextBatch = (): Promise<FileSystemEntry[]> =>
    new Promise((done, fail) => reader.readEntries(done, fail));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) entries.push(...batch);
  const wanted = entries.filter(({ isFile, name }) => isFile || !isPrivateFolder(name));
  return (await Promise.all(wanted.map(filesIn))).flat();
}

/**
 * The files as the API takes them, by the file or folder that was chosen.
 * Of a folder's other files only the names are sent, so that its keys and passwords never leave the browser.
 */
export async function readUploads(
  all: Chosen[],
  isWanted = mayBeClusterFile,
): Promise<Record<string, Files>> {
  const chosen = all.filter(([path]) => !path.split('/').slice(1, -1).some(isPrivateFolder));
  const isOpened = ([path]: Chosen): boolean => !path.includes('/') || isWanted(path);
  const bytes = sumBy(chosen.filter(isOpened), ([, { size }]) => size);
  if (chosen.length > LIMITS.importFiles || bytes > LIMITS.importBytes)
    throw new Error(
      `An import takes ${LIMITS.importFiles} files and ${formatBytes(LIMITS.importBytes)} at most.`,
    );
  const read = await Promise.all(
    chosen.map(async (one) => [one[0], isOpened(one) ? { base64: await base64Of(one) } : ''] as const),
  );
  const groups = Object.entries(groupBy(read, ([path]) => path.replace(/\/.*/s, '/')));
  return Object.fromEntries(groups.map(([name, files]) => [name, Object.fromEntries(files)]));
}

/** The server decodes the bytes, so that a file means the same here as to the API and the command. */
function base64Of([path, file]: Chosen): Promise<string> {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done((reader.result as string).split(',')[1] ?? '');
    reader.onerror = () => fail(new Error(`Cannot read ${path}.`));
    reader.readAsDataURL(file);
  });
}
