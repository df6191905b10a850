import { readdirSync, readFileSync, statSync, type Dirent } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { decodeText, type Input } from '@berth/formats';
import { LIMITS, listOf, mayBeClusterFile, Refusal } from '@berth/model';

/** The subfolders of /etc/pve and of the collected archive. Any other may hold another cluster, or an old copy. */
const SEARCHED_FOLDER =
  /^(etc(\/|$))?(pve(\/|$))?(ha|mapping|sdn|ceph|(nodes(\/[^/]+)?)|(nodes\/[^/]+\/)?(qemu-server|lxc|ceph|apt))?$/;

/** What to open in a folder, by the path within it. */
interface Selection {
  file: (path: string) => boolean;
  folder: (path: string, isLink: boolean) => boolean;
}

const CLUSTER_FILES: Selection = {
  file: mayBeClusterFile,
  // /etc/pve links `qemu-server` and `lxc` to those of its own node.
  folder: (path, isLink) => SEARCHED_FOLDER.test(path) && !(isLink && /(qemu-server|lxc)$/.test(path)),
};

/** Reads files, a selection of those in folders, and standard input for `-`. */
export async function readInputs(paths: string[], selection = CLUSTER_FILES): Promise<Input[]> {
  const inputs: Input[][] = [];
  for (const path of paths) {
    const isFolder = path !== '-' && attempt(path, () => statSync(path)).isDirectory();
    inputs.push(
      isFolder ? readFolder(path, selection) : [{ path, content: await readBytes(path), isOptional: false }],
    );
  }
  if (inputs.every(({ length }) => length === 0))
    throw new Refusal('no-files', `Found no cluster files in ${listOf(paths)}.`);
  return inputs.flat();
}

export async function readText(path: string): Promise<string> {
  return decodeText(await readBytes(path));
}

/** Reads a file, a pipe, or standard input for `-`. */
async function readBytes(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stream =
      path === '-' ? process.stdin : (await open(path)).createReadStream({ highWaterMark: 2 ** 20 });
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.importBytes) throw pastLimit(path);
    }
  } catch (error) {
    throw unreadable(path, error);
  }
  return Buffer.concat(chunks);
}

function readFolder(root: string, selection: Selection): Input[] {
  const inputs: Input[] = [];
  let size = 0;
  const visit = (folder: string): void => {
    const place = join(root, folder);
    for (const entry of attempt(place, () => readdirSync(place, { withFileTypes: true })).sort(byName)) {
      const [relative, path] = [
        folder === '' ? entry.name : `${folder}/${entry.name}`,
        join(place, entry.name),
      ];
      const stats = attempt(path, () => statSync(path, { throwIfNoEntry: false }));
      if (stats?.isDirectory()) {
        if (selection.folder(relative, entry.isSymbolicLink())) visit(relative);
        else if (!entry.name.startsWith('.')) inputs.push({ path: `${path}/`, isOptional: true });
      } else if (selection.file(relative) && (stats?.isFile() ?? true)) {
        if ((size += stats?.size ?? 0) > LIMITS.importBytes) throw pastLimit(root);
        inputs.push({ path, content: attempt(path, () => readFileSync(path)), isOptional: true });
      } else if (!entry.name.startsWith('.')) inputs.push({ path, isOptional: true });
    }
  };
  visit('');
  return inputs;
}

const byName = (a: Dirent, b: Dirent): number => (a.name < b.name ? -1 : 1);

const pastLimit = (path: string): Refusal =>
  new Refusal('past-limit', `${path} is over ${LIMITS.importBytes / 2 ** 20} MiB.`);

function attempt<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw unreadable(path, error);
  }
}

function unreadable(path: string, error: unknown): unknown {
  const [, cause] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return cause === undefined ? error : new Refusal('unreadable-files', `Cannot read ${path}: ${cause}.`);
}
