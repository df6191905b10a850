import { readFileSync } from 'node:fs';
import { simulate } from '@berth/engine';
import { changedSecrets, changeSchema, diffClusters, MASK, maskChange, withholdChange } from '@berth/model';
import { pcmk } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { exportFiles, importFiles } from '../..';
import { reimportPacemaker } from '../reimport';
import { concealStored, maskStoredChanges, maskStoredDiff } from './upgrade';

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');
const XML = fixture('odd-secrets.xml');
const read = (xml) => importFiles({ 'cib.xml': xml }).cluster;
const write = (cluster, withSecrets = true) => exportFiles(cluster, { withSecrets }).files['cib.xml'];
const reimport = (xml, stored = CLUSTER) => reimportPacemaker({ 'cib.xml': xml }, stored);
const CLUSTER = read(XML);
const secretsIn = (text) => [...new Set(text.match(/SEK-[\w-]+/g))].sort();
const readable = ({ secrets: _secrets, ...rest }) => JSON.stringify(rest);
const now = new Date(0);
const step = (cluster, ...changes) =>
  simulate(cluster, now).step(
    changes.map((change) => changeSchema.parse(change)),
    { now },
  ).next.cluster;
const set = (resource, settings) => ({ op: 'set-resource', resource, settings });
const resource = (cluster, id) => cluster.resources.find((one) => one.id === id);
const testing = (fields) =>
  pcmk.rule('scored-location', 'probe', {
    resource: 'share',
    clauses: [{ score: 5, when: { test: 'all', of: [{ test: 'attribute', operation: 'lt', ...fields }] } }],
  });

describe('an import', () => {
  test('shows no secret, wherever it stands', () => {
    expect(secretsIn(readable(CLUSTER) + write(CLUSTER, false))).toEqual([]);
  });

  test("keeps the whole configuration for an administrator's export", () => {
    expect(secretsIn(write(CLUSTER))).toEqual(secretsIn(XML.replace('SEK-exitreason', '')));
    expect(write(read(write(CLUSTER)))).toBe(write(CLUSTER));
  });

  test('gives each copy of an id-ref ids of its own', () => {
    const ids = /<configuration>.*<\/configuration>/s.exec(write(CLUSTER))[0].match(/ id="[^"]*"/g);
    expect(ids).toEqual([...new Set(ids)]);
  });

  test.each([
    ['rack', 'cold-aisle-7', true],
    ['power_feed', 'north-east', true],
    ['cores', '128', true],
    ['pgsql-data-status', 'STREAMING|SYNC', true],
    ['tested', 'by a rule of the CIB', true],
    ['note', 'root calvin', false],
    ['bmc_pin', '1234', false],
  ])('shows the node attribute %s=%s: %s', (name, value, isShown) => {
    const rule = `<rsc_colocation id="c" rsc="share" with-rsc="ref" score="1" node-attribute="tested"/>`;
    const xml = XML.replace('name="ipmi_password" value="SEK-nodeattr"', `name="${name}" value="${value}"`);
    const { nodes } = read(xml.replace('<constraints/>', `<constraints>${rule}</constraints>`));
    expect(nodes[0].attributes).toEqual({ [name]: isShown ? value : MASK });
  });

  test('never stores or exports a mask as a value', () => {
    const masked = read(write(CLUSTER, false));
    expect(masked.secrets).toBeUndefined();
    expect(write(masked)).not.toContain(MASK);
  });

  test("reads back a rule's comment", () => {
    const commented = pcmk.rule('order', 'o', { first: 'share', second: 'ref', comment: 'Mount first' });
    expect(read(write(step(CLUSTER, commented))).rules[0].comment).toBe('Mount first');
  });
});

describe('importing again', () => {
  test("an operator's export leaves every value as it is", () => {
    const { cluster, findings } = reimport(write(CLUSTER, false));
    expect(write(cluster)).toBe(write(CLUSTER));
    expect(findings).toEqual([]);
  });

  test('finds the values of an alert after another has been put before it', () => {
    const other = '<alerts><alert id="z" path="/bin/z"><recipient id="zr" value="SEK-new"/></alert>';
    const xml = write(reimport(write(CLUSTER, false).replace('<alerts>', other)).cluster);
    expect(xml).toMatch(/id="zr" value="SEK-new".*id="ar" value="https:..hooks.example.SEK-recipient"/s);
  });

  test('shows in the review which secrets it replaces or drops', () => {
    const xml = XML.replace('SEK-template', 'other').replace(/<alerts>.*<\/alerts>/, '');
    const { cluster, findings } = reimport(xml);
    const { resources, options } = diffClusters(CLUSTER, cluster);
    expect(resources.map(({ before, after }) => changedSecrets(before, after))).toEqual([
      ['parameters.password'],
    ]);
    expect(changedSecrets(options.before, options.after)).toContain('kept.ar value');
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringContaining('other values for password of tpl'),
      expect.stringContaining('no longer has ai1 value of the configuration'),
    ]);
  });

  test('keeps the labels that were entered in Berth, but no standby', () => {
    const edited = step(
      CLUSTER,
      pcmk.setAttribute('n2', 'owner', 'the web team'),
      pcmk.setState('n2', 'maintenance'),
    );
    expect(reimport(XML, edited).cluster.nodes[1].attributes).toEqual({ owner: 'the web team' });
    expect(reimport(write(edited, false), edited).cluster.nodes[1].attributes.owner).toBe('the web team');
  });

  test.each(['attribute="ipmi_password" value="x"', 'attribute="a" value="options" value-source="param"'])(
    'refuses a rule that would test a stored secret: %s',
    (fields) => {
      const rule = `<rsc_location id="l" rsc="share"><rule id="r" score="1"><expression id="e" operation="lt" ${fields}/></rule></rsc_location>`;
      const xml = write(CLUSTER, false).replace('<constraints/>', `<constraints>${rule}</constraints>`);
      expect(() => reimport(xml)).toThrow('must give its value');
    },
  );
});

describe('a change', () => {
  test('shows in its diff that a password is new, whether or not it is', () => {
    const changed = step(CLUSTER, set('tpl', { parameters: { password: 'SEK-template' } }));
    expect(changedSecrets(resource(CLUSTER, 'tpl'), resource(changed, 'tpl'))).toEqual([
      'parameters.password',
    ]);
  });

  test('leaves masked values as they are', () => {
    const edited = step(
      CLUSTER,
      set('fence', { meta: { passwd: MASK, priority: '1' } }),
      pcmk.setState('n1', 'maintenance'),
    );
    expect(secretsIn(write(edited))).toEqual(secretsIn(write(CLUSTER)));
  });

  test.each([
    ['a renamed parameter', set('fence', { parameters: { passwd: MASK } })],
    ['a new resource', pcmk.primitive('copy', { parameters: { password: MASK } })],
    ['a node attribute', pcmk.setAttribute('n2', 'ipmi_password', MASK)],
    ['a shared link', withholdChange(set('fence', { parameters: { password: 'new' } }))],
  ])('cannot store the mask through %s', (_, change) => {
    expect(() => step(CLUSTER, change)).toThrow('Type its value.');
  });

  test.each(['share', 'share2', 'cond', 'cond2'])(
    'deletes %s without the secrets of what shares its XML',
    (id) => {
      const xml = write(step(CLUSTER, { op: 'delete-resource', resource: id }));
      expect(secretsIn(xml)).toEqual(
        expect.arrayContaining(['SEK-cifs', 'SEK-op', 'SEK-cond1', 'SEK-cond2']),
      );
    },
  );

  test("cannot take a block's id, and with it the block's secrets", () => {
    expect(() => step(CLUSTER, pcmk.primitive('c1'))).toThrow('already a block');
  });

  test('hides a credential that is typed, in the cluster and in history', () => {
    const changes = [
      pcmk.setAttribute('n2', 'bmc_password', 'SEK-a'),
      set('ref', { meta: { api_token: 'SEK-b' } }),
      pcmk.properties({ 'backup-key': 'SEK-c' }),
    ];
    const edited = step(CLUSTER, ...changes);
    expect(secretsIn(readable(edited) + JSON.stringify(changes.map(maskChange)))).toEqual([]);
    expect(secretsIn(write(edited))).toEqual(expect.arrayContaining(['SEK-a', 'SEK-b', 'SEK-c']));
  });

  test.each([
    { attribute: 'guess', value: 'options', valueSource: 'param' },
    { attribute: 'guess', value: 'passwd', valueSource: 'meta' },
    { attribute: 'ipmi_password', value: 'M' },
  ])('cannot add a rule that tests a hidden value: %j', (fields) => {
    expect(() => step(CLUSTER, testing(fields))).toThrow('would give the value away');
  });

  test('can test a value that it gives itself', () => {
    const given = ['share', 'share2'].map((id) => set(id, { parameters: { options: 'ro' } }));
    const { rules } = step(
      CLUSTER,
      testing({ attribute: 'mode', value: 'options', valueSource: 'param' }),
      ...given,
    );
    expect(rules).toHaveLength(1);
    const shown = step(
      CLUSTER,
      testing({ attribute: 'ipmi_password', value: 'M' }),
      pcmk.setAttribute('n1', 'ipmi_password', 'A'),
    );
    expect(shown.nodes[0].attributes).toEqual({ ipmi_password: 'A' });
  });
});

describe('what release 0.2.0 stored', () => {
  const stored = JSON.parse(fixture('odd-secrets-0.2.0.json'));

  test('stops showing secrets, and loses none', () => {
    const upgraded = concealStored(stored);
    expect(secretsIn(readable(stored))).not.toEqual([]);
    expect(secretsIn(readable(upgraded) + write(upgraded, false))).toEqual([]);
    expect(secretsIn(write(upgraded))).toEqual(secretsIn(JSON.stringify(stored)));
    expect(write(upgraded)).toMatch(/id="ai1" name="trap_community" value="SEK-alert"/);
  });

  test('stops showing them in its history', () => {
    const diff = diffClusters(stored, { ...stored, nodes: [], resources: [] });
    const { comment, meta } = resource(stored, 'fence');
    const changes = [set('fence', { comment, meta }), pcmk.setAttribute('n1', 'note', 'SEK-note')];
    expect(
      secretsIn(JSON.stringify([maskStoredDiff(stored, diff), maskStoredChanges(stored, changes)])),
    ).toEqual([]);
    expect(maskStoredDiff(stored, diff).resources).toHaveLength(stored.resources.length);
  });
});
