import { expect, test } from 'vitest';
import { berth, berthJson, folderOf } from './berth';

const NODES = ['n1', 'n2', 'n3'];

/** A web server that is yet to start, on three online nodes. */
const cib = (constraints: string) => `<cib validate-with="pacemaker-3.9" have-quorum="1">
  <configuration>
    <crm_config>
      <cluster_property_set id="options"><nvpair id="fencing" name="stonith-enabled" value="false"/></cluster_property_set>
    </crm_config>
    <nodes>${NODES.map((name) => `<node id="${name}" uname="${name}"/>`).join('')}</nodes>
    <resources>
      <primitive id="web" class="ocf" provider="heartbeat" type="Dummy">
        <instance_attributes id="parameters"><nvpair id="password" name="password" value="hunter2"/></instance_attributes>
      </primitive>
    </resources>
    <constraints>${constraints}</constraints>
  </configuration>
  <status>
    ${NODES.map((name) => `<node_state id="${name}" uname="${name}" in_ccm="true" crmd="online" join="member" expected="member"/>`).join('')}
  </status>
</cib>`;
const score = (node: string, value: string) =>
  `<rsc_location id="web-${node}" rsc="web" node="${node}" score="${value}"/>`;

test('an explanation of a promotable clone has its promotion scores', () => {
  const { stdout } = berth(['preview', 'examples/pacemaker-database', '--explain', 'postgres']);
  expect(stdout).toMatch(/Promoting postgres\n.*\n.*db1 +promoted +\d+/);
});

test('a CIB from standard input is previewed, with its scores', () => {
  const { stdout } = berth(
    ['preview', '-', '--then', '--maintenance', 'n2', '--explain', 'web'],
    cib(score('n2', 'INFINITY') + score('n3', '50')),
  );
  expect(stdout).toMatch(/web +stopped +running on n2/);
  expect(stdout).toMatch(/n2.* chosen +INFINITY/);
  expect(stdout).toMatch(/Step 2.*web +n2 +n3 +restart/s);
});

test("--rules takes another CIB's constraints, and agent parameters are never printed", () => {
  const folder = folderOf({ 'cib.xml': cib(score('n2', '100')) });
  const result = berthJson(
    ['preview', folder, '--then', '--rules', '-', '--set', 'symmetric-cluster=true'],
    cib(score('n3', '100')),
  );
  expect(result.steps.map(({ placement }) => placement.web.nodes)).toEqual([['n2'], ['n3']]);
  expect(JSON.stringify(result)).not.toContain('hunter2');
});

test('--survive finds a resource that only one node can run', () => {
  const { status, stdout } = berth(
    ['check', '-', '--survive', '1'],
    cib(score('n1', '-INFINITY') + score('n2', '-INFINITY')),
  );
  expect([status, stdout]).toEqual([1, expect.stringContaining('A failure of n3 strands web.')]);
});

test('--survive passes where quorum is lost but ignored, as its verdict says', () => {
  const ignoring = cib('').replace(
    '<nvpair id="fencing"',
    '<nvpair id="q" name="no-quorum-policy" value="ignore"/>$&',
  );
  const { status, stdout } = berth(['check', '-', '--survive', '2'], ignoring);
  expect([status, stdout]).toEqual([
    0,
    expect.stringContaining('Every resource survives any 2 node failures'),
  ]);
});
