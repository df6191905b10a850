import { diffClusters, patchCluster } from '@berth/model';
import { diskOn, hardwareOn, putRule, setOptions } from '@berth/testing';
import { expect, test } from 'vitest';
import { example, written } from '../../test/drafting';
import { deletionsOf } from './actions';
import { differencesIn } from './differences';

const cluster = example('pacemaker-database');

const linesOf = (before, after) =>
  differencesIn(diffClusters(before, after)).flatMap(({ name, fields }) =>
    fields.map((one) => `${name}, ${one.field}: ${one.before} → ${one.after}`),
  );

test('conditions, scores and properties are said in words, and only where they differ', () => {
  const rule = cluster.rules.find(({ id }) => id === 'backup-in-west');
  const edited = putRule({ ...rule, clauses: [{ ...rule.clauses[0], score: -1e6 }] });
  const properties = { ...cluster.options.properties, 'no-quorum-policy': 'freeze' };
  expect(linesOf(cluster, written(cluster, [edited, setOptions({ properties })]))).toEqual([
    'Options, properties › no-quorum-policy: none → freeze',
    `backup-in-west, clauses: ${rule.clauses[0].score} where site is west → -INFINITY where site is west`,
  ]);
});

test('a group’s new order shows, also in the cluster that the dashboard patches together', () => {
  const put = (parent) => ({ op: 'set-resource', resource: 'web-address', settings: { parent } });
  const patched = patchCluster(cluster, diffClusters(cluster, written(cluster, [put(null), put('web')])));
  expect(linesOf(cluster, patched)).toEqual([
    'web, members in order: web-address, nginx → nginx, web-address',
  ]);
});

test('a changed password shows, and its value does not', () => {
  const { parameters } = cluster.resources[0];
  const edit = {
    op: 'set-resource',
    resource: 'fence',
    settings: { parameters: { ...parameters, password: 'new' } },
  };
  expect(linesOf(cluster, written(cluster, [edit]))).toEqual([
    'fence, parameters › password: undefined → a new value',
  ]);
});

test('of a guest’s hardware, the disk that changed is named', () => {
  const on = (storage) => ({ resources: [{ id: 'vm:100', hardware: hardwareOn('pve1', diskOn(storage)) }] });
  expect(linesOf(on('local'), on('ceph'))).toEqual([
    'vm:100, hardware › volumes › scsi0 › storage: local → ceph',
  ]);
});

test('all the resources can be deleted at once, groups and clones with their members', () => {
  const unfenced = setOptions({ properties: { 'stonith-enabled': 'false' } });
  const everything = deletionsOf(
    cluster,
    cluster.resources.map(({ id }) => id),
  );
  expect(written(cluster, [unfenced, ...everything]).resources).toEqual([]);
});
