import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { isClusterFile, type Files } from '@berth/formats';
import { LIMITS, listOf, Refusal } from '@berth/model';

/** Taken from a folder whatever they hold, so that a broken one is never passed over. */
const USUAL_NAME =
  /^((rules|groups|resources|datacenter)\.cfg|corosync\.conf|cib\.xml|cluster-resources\.json)$/;
const POSSIBLE_NAME = /^[^.]+$|^[^.].*\.(cfg|conf|json|txt|xml)$/i;

/** Reads files, the cluster's files in folders, and standard input for `-`. */
export async function readFiles(paths: string[]): Promise<Files> {
  const files: Files = {};
  for (const path of paths) {
    const isFolder = path !== '-' && (await attempt(path, () => statSync(path))).isDirectory();
    Object.assign(files, isFolder ? await readFolder(path) : { [path]: await readText(path) });
  }
  if (Object.keys(files).length === 0)
    throw new Refusal('no-files', `Found no cluster files in ${listOf(paths)}.`);
  return files;
}

/** Reads a file, a pipe, or standard input for `-`. */
export function readText(path: string): Promise<string> {
  return attempt(path, async () => {
    const chunks: Buffer[] = [];
    let size = 0;
    const stream = path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 });
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.importBytes)
        throw new Refusal('past-limit', `${path} is over ${LIMITS.importBytes / 2 ** 20} MiB.`);
    }
    return Buffer.concat(chunks).toString();
  });
}

/** The cluster's files in a folder and in its `ha` folder, which is how /etc/pve holds them. */
async function readFolder(folder: string): Promise<Files> {
  const files: Files = {};
  for (const name of await attempt(folder, () => readdirSync(folder).sort())) {
    if (!POSSIBLE_NAME.test(name)) continue;
    const path = join(folder, name);
    const stats = await attempt(path, () => statSync(path, { throwIfNoEntry: false }));
    if (name === 'ha' && stats?.isDirectory()) Object.assign(files, await readFolder(path));
    else if (USUAL_NAME.test(name)) files[path] = await readText(path);
    else if (stats?.isFile() && stats.size <= LIMITS.importBytes) {
      const text = await readText(path);
      if (isClusterFile(text)) files[path] = text;
    }
  }
  return files;
}

async function attempt<Result>(path: string, action: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    const [, cause] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
    throw cause === undefined ? error : new Refusal('unreadable-files', `Cannot read ${path}: ${cause}.`);
  }
}
