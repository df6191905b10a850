import { LIMITS } from '@berth/model';
import { describe, expect, test } from 'vitest';
import { readRules } from '.';
import { APART, BASE, CLEAN, guest, HOME, node, read, refusal, RULES } from '../test/samples';

describe('refusals', () => {
  test.each([
    ['node-affinity: home\n\tresources vm:100\n', 'line 1', 'no "nodes"'],
    [HOME.replace('vm:100', '100'), 'line 3', 'a list such as vm:100'],
    [HOME.replace('a:2', 'a.example.com'), 'line 2', 'no domain names'],
    [`${HOME}\taffinity negativ\n`, 'line 5', 'one of positive, negative'],
    [HOME.replace('home', 'my home'), 'line 1', 'its id must be'],
    [`${APART}\n${HOME.replace('affinity', 'afinity')}`, 'line 5', '"node-afinity" is no type'],
    ['\n\tstate started\n', 'line 2', 'header missing'],
    ['\ncrs: ha=clever\n', 'line 2', 'one of basic, static, dynamic'],
    ['[\n{"type":"node"},\n{"type" "qemu"}]', 'line 3', "expected ':'"],
    ['[\n{"type":"node"},\n{"type":"qemu","cpu":NaN}\n]', 'line 3', 'expected a value'],
    [BASE.inventory.slice(0, -20), 'line 1', 'cut off'],
    [JSON.stringify([guest(100, 'a b')]), 'line 1', 'Entry 1 has no valid "node"'],
    ['{"name":"berth"}', 'line 1', 'no reply of Proxmox'],
    ['┌──────┬──────┐\n│ id │', 'line 1', '--output-format json'],
    ['nodelist {\n  node {\n', 'line 1', 'never closed'],
    ['v\0m\0:\0', 'line 1', 'UTF-16'],
    ['vm: 100\n\tstate\ud800 started\n', 'line 2', 'half of a character'],
    ['Dear admin,\nplease look.', 'line 1', 'cannot tell what this file is'],
  ])('%j', (f, line, cause) => {
    const { message } = refusal({ f });
    expect(message).toContain(`f, ${line}: `);
    expect(message).toContain(cause);
  });

  test('two files may repeat each other, but not disagree', () => {
    expect(read({ old: CLEAN, new: CLEAN }).rules).toEqual(RULES);
    expect(refusal({ old: HOME, new: HOME.replace('a:2', 'a:3') }).message).toContain(
      'differs from the one in old',
    );
  });

  test('input past a limit', () => {
    const many = (count, make) => Array.from({ length: count + 1 }, (_, i) => make(i));
    expect(refusal({ f: JSON.stringify(many(LIMITS.nodes, (i) => node(`n${i}`))) }).message).toContain(
      'at most 256 nodes',
    );
    expect(refusal({ f: many(LIMITS.resources, (i) => `vm: ${100 + i}\n\n`).join('') }).message).toContain(
      'at most 50000',
    );
    expect(refusal(Object.fromEntries(many(LIMITS.importFiles, (i) => [i, '']))).message).toContain(
      'at most 100000 files',
    );
  });
});

test.each(['dir: local\n', 'vm: 100\n', 'n\0o\0d\0e\0'])('%j is never taken for no rules', (text) => {
  expect(() => readRules('new.cfg', text)).toThrow('new.cfg');
});

test('empty and comment-only files are fine', () => {
  expect(read({ a: '', b: '# nothing yet\n', c: '[]' }, {})).toMatchObject({
    nodes: [],
    rules: [],
    findings: [],
  });
});

test('a fault on every line is listed a few times, then counted', () => {
  const { findings } = read({ f: CLEAN + '\n?\n'.repeat(500) });
  expect(findings).toHaveLength(21);
  expect(findings.at(-1).message).toContain('480 more');
});
