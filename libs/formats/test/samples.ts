import { clusterSchema } from '@berth/model';
import { location, separate } from '@berth/testing';
import { expect } from 'vitest';
import { importFiles } from '../src';

export const node = (name, more = {}) => ({
  type: 'node',
  node: name,
  status: 'online',
  maxcpu: 8,
  maxmem: 1000,
  ...more,
});
export const guest = (vmid, node, more = {}) => ({
  type: 'qemu',
  vmid,
  node,
  status: 'running',
  maxcpu: 2,
  maxmem: 100,
  ...more,
});
export const ROWS = [guest(100, 'a'), guest(101, 'b'), node('a'), node('b'), node('c')];
export const BASE = { inventory: JSON.stringify(ROWS), resources: 'vm: 100\n\nvm: 101\n' };

export const HOME = 'node-affinity: home\n\tnodes a:2,b\n\tresources vm:100\n\tstrict 1\n';
export const APART = 'resource-affinity: apart\n\taffinity negative\n\tresources vm:100,vm:101\n';
export const CLEAN = `${HOME}\n${APART}`;
export const RULES = [
  location('home', ['vm:100'], { a: 2, b: 0 }, { strict: true }),
  separate('apart', 'vm:100', 'vm:101'),
];

export function read(files, base: object = BASE) {
  const { cluster, findings } = importFiles({ ...base, ...files });
  expect(clusterSchema.parse(cluster)).toEqual(cluster);
  return { ...cluster, findings, places: findings.map(({ code, file, line }) => `${code} ${file}:${line}`) };
}

export function refusal(files) {
  try {
    importFiles(files);
  } catch (error) {
    expect(error.code).toBe('unreadable-files');
    return error;
  }
  throw new Error('The files were accepted.');
}
