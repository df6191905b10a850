import { readFileSync } from 'node:fs';
import { MASK } from '@berth/model';
import { describe, expect, test } from 'vitest';
import { exportFiles, importFiles } from '..';

const EXAMPLE = readFileSync(
  new URL('../../../../examples/pacemaker-database/cib.xml', import.meta.url),
  'utf8',
);
const read = (text) => importFiles({ 'cib.xml': text });
const write = (cluster, withSecrets = true) => exportFiles(cluster, { withSecrets }).files['cib.xml'];
const into = (section, xml, text = EXAMPLE) => text.replace(`</${section}>`, `${xml}</${section}>`);
const pairs = (tag, id, name, value) =>
  `<${tag} id="${id}"><nvpair id="${id}-1" name="${name}" value="${value}"/></${tag}>`;
const DUMMY = 'class="ocf" provider="heartbeat" type="Dummy"';

describe('import', () => {
  test.each([
    ['a byte order mark and Windows line ends', `\ufeff${EXAMPLE.replaceAll('\n', '\r\n')}`],
    ['blank lines before its declaration', `\n\n<?xml version="1.0"?>\n${EXAMPLE}`],
    ['the prompt around it', `$ cibadmin --query\n${EXAMPLE}$ `],
  ])('reads a CIB with %s', (_, text) => {
    expect(read(text).cluster).toEqual(read(EXAMPLE).cluster);
  });

  test('flags a leftover ban', () => {
    expect(read(EXAMPLE).findings).toMatchObject([{ code: 'leftover-move', line: expect.any(Number) }]);
  });

  test('takes every node as online without a status section', () => {
    const { cluster } = read(/<configuration>.*<\/configuration>/s.exec(EXAMPLE)[0]);
    expect(cluster.nodes.map(({ state }) => state)).toEqual(['online', 'online', 'online']);
  });

  test('reads old spellings, and writes what their schema takes', () => {
    const old = EXAMPLE.replace('pacemaker-3.9', 'pacemaker-2.10').replaceAll('Promoted', 'Master');
    const master = into('resources', `<master id="ms"><primitive id="drbd" ${DUMMY}/></master>`, old);
    const { cluster } = read(
      into('constraints', '<rsc_order id="o" first="ms" then="web" score="0"/>', master),
    );
    expect(cluster.resources.at(-2)).toMatchObject({ kind: 'clone', meta: { promotable: 'true' } });
    expect([cluster.rules[0].withRole, cluster.rules.at(-1).kind]).toEqual(['Promoted', 'Optional']);
    expect(write(cluster)).toContain('with-rsc-role="Master"');
  });

  test('notices that a parameter has changed since the start', () => {
    const { resources } = read(EXAMPLE.replace('192.0.2.10', '192.0.2.11')).cluster;
    const outdated = resources.filter(({ history }) => history[0]?.operations[0].outdated);
    expect(outdated.map(({ id }) => id)).toEqual(['db-address']);
  });

  test.each([
    ['does not read entities', `<!DOCTYPE cib [<!ENTITY a "b">]>${EXAMPLE}`],
    ['not well-formed', EXAMPLE.slice(0, 3000)],
    ['nest deeper', into('configuration', '<a>'.repeat(9000) + '</a>'.repeat(9000))],
    [
      'nest deeper',
      into(
        'constraints',
        '<rsc_location id="l" rsc="web"><rule id="r" score="1"><rule id-ref="r"/></rule></rsc_location>',
      ),
    ],
    ['Two resources have the id "web"', into('resources', `<primitive id="web" ${DUMMY}/>`)],
    ['is reserved', into('resources', `<primitive id="__proto__" ${DUMMY}/>`)],
  ])('refuses with "%s"', (message, text) => {
    expect(() => read(text)).toThrow(message);
  });

  test.each([1, 500])('finds the same faults among %i further resources and rules', (count) => {
    const many = (xml) => Array.from({ length: count }, (_, i) => xml.replaceAll('#', i)).join('');
    const large = into(
      'constraints',
      many('<rsc_location id="at#" rsc="r#" node="db1" score="1"/>'),
      into('resources', many(`<primitive id="r#" ${DUMMY}/>`)),
    );
    const wordy = `<primitive id="wordy" ${DUMMY}>${pairs('meta_attributes', 'm', 'note', 'x'.repeat(5000))}</primitive>`;
    expect(() => read(into('resources', wordy, large))).toThrow('wordy: meta: note: Too big');
    const { cluster, findings } = read(
      into('constraints', '<rsc_location id="half" rsc="web" node="db1"/>', large),
    );
    expect(findings.at(-1).message).toBe(
      'half is kept, but not applied (give `node` and `score`, or `clauses`).',
    );
    expect(cluster.rules.at(-1)).toMatchObject({ type: 'scored-location', enabled: true, score: 1 });
  });
});

describe('export', () => {
  const alert = `<alerts><alert id="mail" path="/bin/mail">${pairs('instance_attributes', 'smtp', 'password', 'alert-secret')}<recipient id="to" value="https://example.org/hook-secret"/></alert></alerts>`;
  const bundle = `<bundle id="box"><podman image="web" options="-e KEY=box-secret"/><primitive id="inner" ${DUMMY}>${pairs('instance_attributes', 'inner-a', 'key', 'inner-secret')}</primitive></bundle>`;
  const twoBlocks = `<primitive id="two" ${DUMMY}>${pairs('instance_attributes', 'one-a', 'key', 'first-secret')}${pairs('instance_attributes', 'two-a', 'key', 'second-secret')}</primitive>`;
  const topology =
    '<fencing-topology><fencing-level id="f" index="1" target="db1" devices="fence"/></fencing-topology>';
  const { cluster } = read(into('resources', bundle + twoBlocks, into('configuration', alert + topology)));

  test('keeps what Berth does not model, passwords included', () => {
    const xml = write(cluster);
    expect(xml.match(/\w+-secret/g)).toHaveLength(6);
    expect(xml).toContain('<fencing-level id="f" index="1" target="db1" devices="fence"/>');
    expect(read(xml).cluster).toEqual(cluster);
  });

  test('has no password unless it is asked to, and neither has the rest of the cluster', () => {
    const { secrets: _secrets, ...readable } = cluster;
    expect(write(cluster, false) + JSON.stringify(readable)).not.toMatch(/-secret|example-only/);
    expect(write(cluster, false)).toContain(`name="password" value="${MASK}"`);
  });

  test('warns of parameters that were imported as masks', () => {
    const { notes } = exportFiles(read(write(cluster, false)).cluster, { withSecrets: true });
    expect(notes).toEqual([expect.stringContaining('only masks for values of fence')]);
  });

  test('leaves out an empty group, but refuses a rule that names one or names nothing', () => {
    const empty = { ...cluster.resources.find(({ id }) => id === 'web'), id: 'empty' };
    const withEmpty = { ...cluster, resources: [...cluster.resources, empty] };
    expect(write(withEmpty)).toBe(write(cluster));
    const rules = [{ type: 'order', id: 'o', enabled: true, first: 'empty', second: 'web' }];
    expect(() => write({ ...withEmpty, rules })).toThrow('o names empty, which has no members');
    expect(() => write({ ...cluster, rules })).toThrow('o names empty, which does not exist');
  });

  test('leaves out a disabled rule, and says so', () => {
    const { files, notes } = exportFiles(
      { ...cluster, rules: [{ ...cluster.rules[0], enabled: false }] },
      { withSecrets: true },
    );
    expect(files['cib.xml']).not.toContain('address-with-primary');
    expect(notes).toEqual([expect.stringContaining('address-with-primary')]);
  });
});
