import { readdir, readFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import type { Files } from '@berth/formats';
import { Refusal, type Example } from '@berth/model';
import { packagePath } from '../package-path';

// Each example is a folder, beside a text file whose first line is its title and the rest its description.

const read = (...path: string[]): Promise<string> => readFile(packagePath('examples', ...path), 'utf8');

async function exampleIds(): Promise<string[]> {
  const entries = await readdir(packagePath('examples'), { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

export async function listExamples(): Promise<Example[]> {
  const examples = (await exampleIds()).toReversed().map(async (id) => {
    const [title = id, ...lines] = (await read(`${id}.txt`)).trim().split('\n');
    return { id, title, description: lines.join(' ').trim() };
  });
  return Promise.all(examples);
}

export async function exampleFiles(id: string): Promise<Files> {
  if (!(await exampleIds()).includes(id))
    throw new Refusal('unknown-example', `There is no example "${id}".`);
  const folder = packagePath('examples', id);
  const names = (await readdir(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, '/'));
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await read(id, name)] as const)),
  );
}
