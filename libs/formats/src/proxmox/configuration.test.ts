import { location, together } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { isMisreading } from '..';
import { APART, CLEAN, HOME, read, refusal, RULES } from '../../test/samples';

describe('section files', () => {
  test('a clean file gives its rules and no finding', () => {
    expect(read({ f: CLEAN })).toMatchObject({ rules: RULES, findings: [] });
  });

  test.each([
    ['spaces for tabs', CLEAN.replaceAll('\t', '        ')],
    ['notes', `# why\n${CLEAN.replace('\tstrict', '# checked\n\tstrict')}`],
    ['other list separators', CLEAN.replace('a:2,b', 'a:2; b').replace('100,vm', '100 vm')],
    ['a type in capitals, with no space', CLEAN.replace('node-affinity: ', 'Node-Affinity:')],
    ['a bare flag', CLEAN.replace('strict 1', 'strict')],
    ['no last line end', CLEAN.trimEnd()],
  ])('%s: Proxmox reads it the same way', (_, f) => {
    expect(read({ f })).toMatchObject({ rules: RULES, findings: [] });
  });

  test.each([
    ['a byte-order mark', `\uFEFF${CLEAN}`, 'byte-order-mark f:1'],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n'), 'line-ends f:6'],
    ['no empty line', HOME + APART, 'missing-empty-line f:5'],
    ['spaces on the empty line', `${HOME} \n${APART}`, 'missing-empty-line f:6'],
    ['an empty line inside', CLEAN.replace('\tstrict', '\n\tstrict'), 'stray-empty-line f:5'],
    ['an unindented property', CLEAN.replace('\tstrict', 'strict'), 'indentation f:4'],
    ['a no-break space', CLEAN.replace('\tstrict', '\u00A0strict'), 'indentation f:4'],
    ['an indented header', `${HOME}\n ${APART}`, 'indentation f:6'],
    ['a colon after a key', CLEAN.replace('strict', 'strict:'), 'colon-after-key f:4'],
    ['a repeated key', CLEAN.replace('strict 1', 'strict 1\n\tstrict 0'), 'repeated-key f:5'],
    ['a repeated id', `${APART.replace('negative', 'positive')}\n${CLEAN}`, 'repeated-id f:10'],
    ['prose', `${HOME}\nand my other rule\n${APART}`, 'skipped-line f:6'],
  ])('%s: read as meant, with the line where Proxmox would differ', (_, f, place) => {
    const { rules, places, findings } = read({ f });
    expect({ rules, places }).toEqual({ rules: RULES, places: [place] });
    expect(findings.every(isMisreading)).toBe(true);
  });

  test('an invalid value falls back on the default, as on Proxmox', () => {
    const { rules, places } = read({ f: HOME.replace('strict 1', 'strict yes') });
    expect([rules[0].strict, places]).toEqual([false, ['invalid-value f:4']]);
  });

  test('unknown keys are kept', () => {
    const { rules, places } = read({ f: `${HOME}\tconstructor 3\n\tlater\n` });
    expect(rules[0].unknownKeys).toEqual({ constructor: '3', later: '' });
    expect(places).toEqual(['unknown-key f:5', 'unknown-key f:6']);
  });

  test("the first proposal's words", () => {
    const f =
      'location: home\n\tnodes a\n\tservices vm:100\n\tstate disabled\n\ncolocation: pair\n\taffinity together\n\tservices vm:100,vm:101\n';
    expect(read({ f })).toMatchObject({
      rules: [
        location('home', ['vm:100'], { a: 0 }, { enabled: false }),
        together('pair', 'vm:100', 'vm:101'),
      ],
      places: ['first-proposal f:1', 'first-proposal f:6'],
    });
  });

  test("only a rule's comment is percent-decoded", () => {
    const comment = '\tcomment caf%C3%A9%3A 100%\n';
    const { rules, groups } = read({ f: HOME + comment, g: `group: old\n\tnodes a\n${comment}` });
    expect([rules[0].comment, groups[0].comment]).toEqual(['café: 100%', 'caf%C3%A9%3A 100%']);
  });

  test('nodes to avoid stay nodes to avoid', () => {
    expect(read({ f: `${HOME}\taffinity negative\n` }).rules[0]).toMatchObject({
      type: 'location',
      affinity: 'negative',
    });
  });

  test('an indented paste whose first line was trimmed', () => {
    const { groups } = read({ f: 'group: one\n    \tnodes a\n\n    group: two\n    \tnodes b\n' });
    expect(groups.map(({ id }) => id)).toEqual(['one', 'two']);
  });

  test('names of things that the cluster lacks are kept, and pointed out', () => {
    const f = 'node-affinity: home\n\tnodes a,gone\n\tresources vm:100,vm:999\n';
    const { places } = read({ f, resources: 'vm: 100\n\tgroup lost\n' });
    expect(places).toEqual(['unknown-node f:1', 'unknown-member f:1', 'unknown-group resources:1']);
  });

  test.each([
    [{}, true],
    [{ g: 'group: old\n\tnodes a\n' }, false],
    [{ g: 'group: old\n\tnodes a\n', f: APART }, false],
    [{ g: 'group: old\n\tnodes a\n', f: HOME }, true],
    [{ g: 'group: old\n\tnodes a\n', d: 'ha: use-location-rules=1\n' }, true],
  ])('use-location-rules, case %#', (files, on) => {
    expect(read(files).options['use-location-rules']).toBe(on);
  });
});

describe('datacenter.cfg', () => {
  test('gives the scheduler and the shutdown policy', () => {
    const d =
      'later: x\nkeyboard: de\nlocation: latitude=1\ncrs: ha=dynamic,ha-auto-rebalance=yes,ha-auto-rebalance-margin=5\nha: shutdown_policy=migrate\n';
    expect(read({ d })).toMatchObject({
      options: {
        scheduler: 'dynamic',
        'auto-rebalance': true,
        'auto-rebalance-margin': 5,
        'shutdown-policy': 'migrate',
      },
      findings: [],
    });
  });

  test.each([
    ['ha=static, ha-rebalance-on-start=1', 'option-syntax'],
    ['static', 'option-syntax'],
    ['ha=static,ha-auto-rebalance-margin=5', 'option-syntax'],
    ['ha=static,ha-auto-rebalance=1,ha-auto-rebalance-threshold=0.3', 'fraction-as-percent'],
    ['ha=static,later=1', 'unknown-key'],
  ])('crs: %s', (crs, code) => {
    expect(read({ d: `crs: ${crs}\n` })).toMatchObject({
      options: { scheduler: 'static' },
      places: [`${code} d:1`],
    });
  });

  test.each([
    'http_proxy: http://user:hunter2@proxy\ncrs: ha=static\n',
    `${HOME}\thttp_proxy: http://user:hunter2@proxy\n`,
    `${HOME}\n  later_secret: hunter2\n`,
    'keyboard: de\nhttp_proxy http://user:hunter2@proxy\n',
    '{"http_proxy":"http://user:hunter2@proxy","crs":{"ha":"static"}}',
  ])('no other line is kept or quoted, case %#', (d) => {
    expect(JSON.stringify(read({ d }))).not.toContain('hunter2');
  });

  test('broken JSON is not quoted either', () => {
    const { message, details } = refusal({ d: '{"http_proxy": hunter2}' });
    expect(JSON.stringify([message, details])).not.toContain('hunter2');
  });
});
