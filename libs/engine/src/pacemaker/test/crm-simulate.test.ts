import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exportFiles } from '@berth/formats';
import { changeSchema } from '@berth/model';
import { describe, expect, onTestFinished, test } from 'vitest';
import { applyChanges } from '../edit/apply';
import {
  EMPTY,
  EXAMPLE,
  follow,
  holder,
  imported,
  INF,
  node,
  now,
  order,
  prefer,
  primitive,
  properties,
  RECORDED,
  rule,
  setAttribute,
  setState,
  where,
} from './sketch';

const isInstalled = !spawnSync('crm_simulate', ['--version']).error;

/** Exports the cluster with the edits made, and has crm_simulate validate it and carry out one run. */
function realPlacement(simulation, changes, time) {
  const folder = mkdtempSync(join(tmpdir(), 'berth-cib-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [input, output] = [join(folder, 'in.xml'), join(folder, 'out.xml')];
  const edited = applyChanges(simulation.cluster, changes, time).toCluster();
  writeFileSync(input, exportFiles(edited, { withSecrets: true }).files['cib.xml']);
  const date = `${time.toISOString().slice(0, 19).replace('T', ' ')}Z`;
  execFileSync(
    'crm_simulate',
    ['--xml-file', input, '--simulate', '--save-output', output, '--set-datetime', date],
    {
      env: { ...process.env, TZ: 'UTC', CIB_shadow_dir: folder },
      stdio: 'pipe',
    },
  );
  return where(imported(readFileSync(output, 'utf8'), time));
}

function expectAgreement(start, steps, time = now) {
  let simulation = start;
  for (const written of steps) {
    const changes = written.map((change) => changeSchema.parse(change));
    const { next } = simulation.step(changes, { now: time, agents: false });
    expect(realPlacement(simulation, changes, time)).toEqual(where(next));
    simulation = next;
  }
}

describe.skipIf(!isInstalled && !process.env.CI)(
  'crm_simulate accepts an export and places as previewed',
  () => {
    test('the example, edited', () => {
      const inWest = { test: 'attribute', attribute: 'site', operation: 'eq', value: 'west' };
      const someDay = { test: 'any', of: [{ test: 'date', operation: 'gt', start: '2020-01-01' }] };
      expectAgreement(imported(EXAMPLE), [
        [
          rule('scored-location', 'web-home', {
            resource: 'web',
            comment: '--> <a>',
            clauses: [{ score: 900, when: { test: 'all', of: [inWest, someDay] } }],
          }),
        ],
        [setState('db1', 'maintenance'), { op: 'delete-resource', resource: 'backup' }],
        [setState('db1', 'online'), setState('db3', 'offline')],
      ]);
    });

    test('a cluster made from empty', () => {
      expectAgreement(EMPTY, [
        [
          ...['a', 'b', 'c'].map((name) => node(name, { utilization: { cpu: 4 } })),
          properties({ 'placement-strategy': 'minimal' }),
          holder('clone', 'dbs', { promotable: true }),
          primitive('db', { parent: 'dbs' }),
          holder('group', 'web'),
          primitive('ip', { parent: 'web', parameters: { ip: '192.0.2.1' } }),
          primitive('httpd', { parent: 'web', utilization: { cpu: 3 } }),
          primitive('job', { utilization: { cpu: 3 } }),
          setAttribute('b', 'master-db', 10),
          follow('web', 'dbs', INF, { withRole: 'Promoted', influence: false }),
          order('dbs', 'web', { firstAction: 'promote', secondAction: 'start' }),
          prefer('job', 'c', 5),
        ],
        [
          setAttribute('a', 'master-db', 99),
          rule('ticket', 'site', { sets: [{ resources: ['job'] }], ticket: 'east' }),
        ],
      ]);
    });

    test.each(RECORDED.filter((_, i) => i % 3 === 0))('$name', ({ files, now: time, steps }) => {
      expectAgreement(
        imported(files['cib.xml'], new Date(time)),
        steps.map(({ changes }) => changes),
        new Date(time),
      );
    });
  },
);
