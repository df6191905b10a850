import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { LIMITS } from '@berth/model';
import { seeded } from '@berth/testing';
import { mapValues, pick } from 'es-toolkit';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { importFiles } from '..';
import { EQUIPPED, folderOf } from '../../test/hardware';
import { BASE, CLEAN, read, refusal, ROWS, RULES } from '../../test/samples';

const bytes = (content) => ({ base64: Buffer.from(content).toString('base64') });
const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
const tar = (files, ...options) => execFileSync('tar', ['-c', ...options, '-C', folderOf(files), '.']);
const zip = (files) => zipSync(mapValues(files, (text) => Buffer.from(text)));
const under = (folder, files) => Object.fromEntries(Object.entries(files).map(([k, v]) => [folder + k, v]));
const messages = ({ findings }) => Object.fromEntries(findings.map(({ code, message }) => [code, message]));

const { cluster: equipped } = importFiles(EQUIPPED);
const PACEMAKER = join(import.meta.dirname, '../../../../examples/pacemaker-database');
const cib = readFileSync(join(PACEMAKER, 'cib.xml'), 'utf8');

describe('archives', () => {
  const deep = under(`${'long-name/'.repeat(11)}etc/pve/`, EQUIPPED);
  test.each([
    ['a.tar', () => tar(EQUIPPED)],
    ['a.tar.gz', () => tar(EQUIPPED, '-z')],
    ['a.tar.bz2', () => tar(EQUIPPED, '-j')],
    ['ustar.tgz', () => tar(deep, '-z', '--format=ustar')],
    ['pax.tgz', () => tar(deep, '-z', '--format=pax')],
    ['a.zip', () => zip(under('cluster/', EQUIPPED))],
    [
      'windows.zip',
      () =>
        zip(
          Object.fromEntries(Object.entries(EQUIPPED).map(([k, v]) => [k.replaceAll('/', '\\'), utf16(v)])),
        ),
    ],
  ])('%s gives what its files do', (name, pack) => {
    expect(importFiles({ [name]: bytes(pack()) }).cluster).toEqual(equipped);
  });

  test.each([
    ['pe-input-7.bz2', () => execFileSync('bzip2', { input: cib })],
    ['large-block.bz2', () => execFileSync('bzip2', { input: cib + ' \n'.repeat(100_000) })],
    ['cib.xml.gz', () => gzipSync(cib)],
    ['cib.xml', () => utf16(cib)],
  ])('%s is a CIB', (name, pack) => {
    expect(importFiles({ [name]: bytes(pack()) }).cluster).toEqual(importFiles({ cib }).cluster);
  });

  test.each([
    ['tar.gz', () => tar(EQUIPPED, '-z').subarray(0, 700)],
    ['tar.bz2', () => tar(EQUIPPED, '-j').subarray(0, 700)],
    ['tar between two files', () => tar({ 'a.cfg': CLEAN, 'b.cfg': CLEAN }).subarray(0, 1536)],
    ['zip', () => zip(EQUIPPED).subarray(0, 2000)],
  ])('a %s that is cut off is refused', (_, pack) => {
    expect(refusal({ a: bytes(pack()) }).message).toContain('damaged, cut off');
  });

  const zeros = () => Buffer.alloc(LIMITS.importBytes + 1);
  test.each([
    ['gzip', () => gzipSync(zeros(), { level: 1 })],
    ['bzip2', () => execFileSync('bzip2', { input: zeros() })],
    ['zip', () => zipSync({ 'a.txt': zeros() }, { level: 1 })],
  ])('what %s unpacks to is limited', { timeout: 30_000 }, (_, pack) => {
    expect(refusal({ a: bytes(pack()) }).message).toBe('a: This unpacks to more than 64 MiB.');
  });

  test('another format, or text that is no base64, is named', () => {
    expect(refusal({ a: bytes(Buffer.from('fd377a585a000004', 'hex')) }).message).toContain(
      'does not read xz',
    );
    expect(refusal({ a: { base64: '<cib>' } }).message).toBe('a: This is not base64.');
  });
});

describe('a folder', () => {
  const others = {
    'user.cfg': 'user:root@pam:1:0::::::\ngroup:admins:root@pam:The admins:\n',
    'users-copy.txt': 'group:admins:root@pam::\n',
    'priv/shadow.cfg': 'vm: 999\n',
    'nodes/a/config': 'description: rack 4\n',
    'package.json': '{"name":"ours"}',
  };

  test('has its other files passed over by name', () => {
    const imported = importFiles(under('pve/', { ...EQUIPPED, ...others }));
    expect(imported.cluster).toEqual(equipped);
    expect(messages(imported)).toMatchObject({
      'files-read': expect.stringMatching(
        /^Read 4 guest configurations, 6 node files, cluster-resources.json, .* in pve\/\.$/,
      ),
      'passed-over':
        'Passed over user.cfg, users-copy.txt, priv/shadow.cfg, nodes/a/config and package.json in pve/.',
    });
    expect(read({ 'user.cfg': others['user.cfg'] }).groups).toEqual([]);
  });

  test('has rules.cfg.txt read, as PowerShell saves it', () => {
    expect(read({ 'pve/rules.cfg.txt': bytes(utf16(CLEAN)) }).rules).toEqual(RULES);
  });

  test.each([
    ['rules.cfg.txt', 'to do', 'cannot tell'],
    ['notes.txt', bytes(Buffer.from(CLEAN, 'utf16le')), 'UTF-16 without a byte-order mark'],
    ['manager-status.json', '{"manager_status":{"node_st', 'cut off'],
    ['manager-status.json', '', 'empty'],
    ['manager-status.json', '+-----+\n| key |', 'table'],
    ['state.txt', '┌──────┬──────┐\n│ id │', 'table'],
    ['storage.cfg', '┌──────┬──────┐\n│ id │', 'table'],
    ['nodes/a/lxc/100.conf', 'Permission denied', 'Expected a line'],
  ])('is refused for its %s: %#', (name, content, cause) => {
    const { message } = refusal({ ...BASE, [`pve/${name}`]: content });
    expect(message).toContain(`pve/${name}, line 1: `);
    expect(message).toContain(cause);
  });

  test('with nothing in it is refused', () => {
    expect(refusal({ 'a/notes.txt': 'hello' }).message).toBe('Found no cluster files among a/notes.txt.');
  });
});

describe('every kind of file gives the same cluster', () => {
  const status = JSON.stringify({ manager_status: { node_status: { a: 'online', b: 'maintenance' } } });
  const proxmox = {
    ...EQUIPPED,
    'rules.cfg': CLEAN,
    'groups.cfg': 'group: old\n\tnodes a\n',
    'datacenter.cfg': 'crs: ha=static\n',
    'corosync.conf': 'quorum {\n  two_node: 1\n}\n',
    'manager-status.json': status,
    'status.txt': 'quorum OK\nlrm c (active, Fri Jan  1 12:00:00 2027)\nservice vm:100 (a, started)\n',
  };
  const pacemaker = { 'cib.xml': cib };
  const prompt = '\x1b[01;32mroot@a\x1b[00m:~# ';
  test.each([
    ["PowerShell's >", (name, text) => [name, utf16(text)]],
    ['UTF-16, big-endian', (name, text) => [name, utf16(text).swap16()]],
    ['Notepad', (name, text) => [`${name}.txt`, `\uFEFF${text.replaceAll('\n', '\r\n').trimEnd()}`]],
    ['an editor', (name, text) => [name, `${text.replaceAll('\t', '    ').replace(/(?<!")\n/g, ' \n')}\n\n`]],
    [
      'a terminal',
      (name, text) => [name, `${prompt}cat ${name}\r\n${text.replaceAll('\n', '\r\n')}\r\n${prompt}`],
    ],
    ['gzip', (name, text) => [`${name}.gz`, gzipSync(text)]],
  ])('when saved by %s', (_, save) => {
    for (const files of [proxmox, pacemaker]) {
      const saved = Object.entries(files).map(([name, text]) => save(`saved/${name}`, text));
      const given = Object.fromEntries(saved.map(([name, content]) => [name, bytes(content)]));
      expect(importFiles(given).cluster).toEqual(importFiles(files).cluster);
    }
  });

  test.each([
    ['tail', (name, text) => `==> /etc/pve/${name} <==\n${text}\n`],
    ['cat', (name, text) => `root@a:~# cat /etc/pve/${name}\n${text}\n`],
  ])('in one paste of %s', (_, show) => {
    const files = Object.entries({ ...proxmox, 'mapping/usb.cfg': '' });
    fc.assert(
      fc.property(fc.shuffledSubarray(files, { minLength: files.length }), (shuffled) => {
        const pasted = shuffled.map(([name, text]) => show(name, text)).join('');
        expect(importFiles({ pasted }).cluster).toEqual(importFiles(Object.fromEntries(shuffled)).cluster);
      }),
      seeded(40),
    );
  });

  test('in one paste with no names, if it has only files that their content tells', () => {
    const names = [
      'storage.cfg',
      'replication.cfg',
      'rules.cfg',
      'datacenter.cfg',
      'pveversion.txt',
      'status.txt',
    ];
    const files = pick(proxmox, [...names, 'ha/resources.cfg', 'cluster-resources.json', 'corosync.conf']);
    const texts = Object.values(files);
    fc.assert(
      fc.property(fc.shuffledSubarray(texts, { minLength: texts.length }), (shuffled) => {
        expect(importFiles({ pasted: shuffled.join('\n') }).cluster).toEqual(importFiles(files).cluster);
      }),
      seeded(100),
    );
  });

  test("as pvesh's YAML", () => {
    const asYaml = (text, name) => (name.endsWith('.json') ? `---\n${stringify(JSON.parse(text))}` : text);
    expect(importFiles(mapValues(proxmox, asYaml)).cluster).toEqual(importFiles(proxmox).cluster);
    expect(read({ inventory: `\uFEFF---\r\n${stringify(ROWS)}$ ` }).nodes).toHaveLength(3);
    expect(refusal({ f: '---\n- type: [node\n' }).message).toContain('YAML is not valid');
  });
});

test('a byte-order mark in bytes gets the finding that it gets in text', () => {
  const text = `\uFEFF${CLEAN}`;
  expect(read({ f: bytes(text) }).places).toEqual(['byte-order-mark f:1']);
  expect(read({ f: bytes(Buffer.from('# caf\xe9\n', 'latin1')) }).places).toEqual(['not-utf-8 f:1']);
});

test('blank text makes no cluster, but an empty rules.cfg does', () => {
  expect(refusal({ 'pasted text': ' \n\t\uFEFF' }).message).toContain('blank');
  expect(read({ 'rules.cfg': '' }, {}).rules).toEqual([]);
});

test.each([
  ['crm configure show', 'node 1: a\nprimitive db ocf:pacemaker:Stateful op monitor interval=2s\n'],
  ['pcs config', 'Cluster Name: shop\nCorosync Nodes:\n a b\nPacemaker Nodes:\n a b\n'],
  ['crm_mon', 'Cluster Summary:\n  * Stack: corosync\n  * Current DC: a (version 2.1.5)\n'],
  [
    'crm_mon',
    '<pacemaker-result api-version="2.25" request="crm_mon --output-as=xml"><summary/></pacemaker-result>',
  ],
])('the output of %s is named, with the command to run instead', (command, f) => {
  expect(refusal({ f }).message).toMatch(new RegExp(`output of "${command}.*cibadmin --query > cib.xml`));
});
