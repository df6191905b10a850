import { simulate } from '@berth/engine';
import { EMPTY_PACEMAKER_CLUSTER } from '@berth/model';
import { fail, NOW, pcmk, proxmoxCluster } from '@berth/testing';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { effortToCompile, effortToImport, effortToPlay, needsWorker } from './effort';

const { holder, node, primitive, rule } = pcmk;
const clone = (id, meta) => [holder('clone', `${id}s`, meta), primitive(id, { parent: `${id}s` })];
const pacemaker = simulate(EMPTY_PACEMAKER_CLUSTER, NOW).step([node('a'), node('b'), ...clone('web')], {
  now: NOW,
}).next.cluster;
const proxmox = proxmoxCluster({
  on: Object.fromEntries(range(30).map((n) => [`pve${n}`, range(20).map((i) => `vm:${100 + 20 * n + i}`)])),
});
const isHeavy = (cluster, ...changes) => needsWorker(effortToPlay(cluster, [{ changes }]));
const many = { 'clone-max': '10000' };

test('a tag may have the name of a setting', () => {
  expect(isHeavy(pacemaker, { op: 'set-options', options: { tags: { 'clone-max': ['webs'] } } })).toBe(false);
});

test('usual changes to a small cluster are light', () => {
  expect([
    isHeavy(pacemaker, fail('a'), ...clone('db', { 'clone-max': 2 })),
    isHeavy(proxmox, fail('pve1')),
  ]).toEqual([false, false]);
});

test.each([
  ['a large new clone', pacemaker, clone('db', many)],
  ['a larger clone', pacemaker, [{ op: 'set-resource', resource: 'webs', settings: { meta: many } }]],
  ['a default for clones', pacemaker, [{ op: 'set-options', options: { resourceDefaults: many } }]],
  [
    'many nodes for many clones',
    pacemaker,
    [...range(200).map((n) => node(`n${n}`)), ...range(20).flatMap((n) => clone(`c${n}`))],
  ],
  [
    'a long set',
    pacemaker,
    [rule('scored-colocation', 'apart', { score: -1, sets: [{ resources: range(400).map(String) }] })],
  ],
  ['automatic rebalancing', proxmox, [{ op: 'set-options', options: { 'auto-rebalance': true } }]],
])('a short request that brings %s is heavy', (_, cluster, changes) => {
  expect(isHeavy(cluster, ...changes)).toBe(true);
});

test('a large clone is heavy when it is stored, and any clone when it is still a file', () => {
  const resources = pacemaker.resources.map((resource) => ({ ...resource, meta: many }));
  expect([pacemaker, { ...pacemaker, resources }].map(effortToCompile).map(needsWorker)).toEqual([
    false,
    true,
  ]);
  expect(
    ['<primitive id="a"/>', '<clone id="a"/>'].map((text) => needsWorker(effortToImport({ text }))),
  ).toEqual([false, true]);
});
