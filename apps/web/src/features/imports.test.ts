import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';

const SOURCE = dirname(import.meta.dirname);

/** `features/rules` for a feature's file, and else its first folder. */
const partOf = (path) => path.split(sep, path.startsWith('features') ? 2 : 1).join('/');

// The linter finds circles of files. This finds those of folders.
test('no feature, and no shared folder, imports one that imports it', () => {
  const imports = new Map();
  for (const file of readdirSync(SOURCE, { recursive: true }).filter((name) =>
    /(?<!\.test)\.tsx?$/.test(name),
  )) {
    const targets = [...readFileSync(join(SOURCE, file), 'utf8').matchAll(/from '(\..*)'/g)];
    const parts = targets.map(([, path]) => partOf(join(dirname(file), path)));
    imports.set(partOf(file), new Set([...(imports.get(partOf(file)) ?? []), ...parts]));
  }
  const circlesFrom = (trail) =>
    [...(imports.get(trail.at(-1)) ?? [])].flatMap((next) => {
      if (next === trail[0] && trail.length > 1) return [[...trail, next].join(' → ')];
      return trail.includes(next) ? [] : circlesFrom([...trail, next]);
    });
  expect([...imports.keys()].flatMap((part) => circlesFrom([part]))).toEqual([]);
});
