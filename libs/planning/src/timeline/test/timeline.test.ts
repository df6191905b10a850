import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { readSchedulerInputs, schedulerInputText } from '@berth/formats';
import { foldQuiet, followResource, timelineSchema } from '@berth/model';
import { describe, expect, test } from 'vitest';
import { timelineOf } from '../timeline';

// The scheduler inputs of a real three-node cluster (Pacemaker 2.1.5) through 41 events, and the actions that it logged.
const fixture = (name) => readFileSync(join(import.meta.dirname, name));
const given = [{ path: 'report', content: fixture('incident.tar.bz2'), isOptional: false }];
const { inputs, findings } = readSchedulerInputs(given);
const timeline = timelineOf(inputs);

const nameOf = ({ file }) => file.replace('report/', '').replace('pengine/', '');
const at = (name, transitions = timeline.transitions) => transitions.find((one) => nameOf(one) === name);
const messages = (items) => items.map(({ message }) => message);
const why = (name, resource, action) =>
  at(name).decisions.find((one) => one.resource === resource && one.action === action).why;

const logged = new Map(
  String(fixture('logged.txt'))
    .trim()
    .split('\n')
    .map((line) => [line.split(':')[0], line.split(':')[1].trim().split(', ').filter(Boolean)]),
);

test('the transitions are in the order of the log, across both changes of DC', () => {
  expect(timeline.transitions.map(nameOf)).toEqual([...logged.keys()]);
  expect(timeline.transitions.every((one) => nameOf(one).startsWith(one.dc))).toBe(true);
  expect(timelineSchema.parse({ ...timeline, findings })).toEqual({ ...timeline, findings: [] });
});

test('what the scheduler logged is among the decisions, and each has a reason', () => {
  const missing = timeline.transitions.flatMap((transition) => {
    const decided = transition.decisions.map(({ action, resource, node }) => `${action} ${resource} ${node}`);
    // The log calls the move of a failed resource a recovery too.
    const isDecided = (line) =>
      ['restart', 'move'].some((word) => decided.includes(line.replace('recover', word)));
    return logged
      .get(nameOf(transition))
      .filter((line) => !isDecided(line))
      .map((line) => `${nameOf(transition)}: ${line}`);
  });
  expect(missing).toEqual([]);
  expect(timeline.transitions.flatMap(({ decisions }) => decisions).filter(({ why }) => !why)).toEqual([]);
});

test('following web tells why it moved at 17:22', () => {
  const followed = followResource(timeline.transitions, 'web');
  const [edit, other, failure, move] = [17, 18, 19, 20].map((number) =>
    at(`node3/pe-input-${number}`, followed),
  );
  expect(messages(edit.events)).toEqual(['migration-threshold of web-server was set to 1.']);
  expect(other).toMatchObject({ quiet: true, events: [] });
  expect(messages(failure.events)).toEqual(['The monitor of web-server failed on node2: not running.']);
  expect(messages(move.events)).toEqual(['The fail count of web-server on node2 is 1.']);
  const reason = expect.stringContaining('a fail count of 1 on node2, and a migration-threshold of 1');
  expect(move.decisions).toMatchObject([
    { message: 'web-server moves from node2 to node1.', why: reason },
    { message: 'web-address moves from node2 to node1.', why: reason },
  ]);
});

test.each([
  ['node1/pe-input-4', ['node2 is in standby.']],
  ['node3/pe-input-0', ['node1 is lost: it left without shutting down.', 'node3 is now the DC.']],
  ['node3/pe-input-2', ['node1 has joined.']],
  ['node3/pe-input-4', ['The manual move or ban cli-prefer-web was added: INFINITY for web on node3.']],
  ['node3/pe-input-12', ['The parameter fail_start_on of web-server was set.']],
  [
    'node3/pe-input-23',
    ['The demote of db failed on node3: not running.', 'The fail count of db on node3 is 2.'],
  ],
  ['node3/pe-input-51', expect.arrayContaining(['The cluster has lost quorum.'])],
])('what had changed before %s', (name, expected) => {
  expect(messages(at(name).events)).toEqual(expected);
});

test.each([
  ['node3/pe-input-0', 'reports', 'start', 'It ran on node1, which is offline.'],
  ['node3/pe-input-0', 'web-address', 'restart', 'ordered after db-address (address-then-web)'],
  ['node3/pe-input-0', 'web-server', 'restart', 'after web-address in the group web'],
  ['node3/pe-input-5', 'db', 'promote', 'cli-prefer-db-clone'],
  ['node3/pe-input-10', 'web-server', 'restart', 'It failed on node2'],
  ['node3/pe-input-22', 'db', 'stop', 'fail count of 1 on node3'],
  ['node3/pe-input-51', 'backup', 'stop', 'no quorum'],
])('in %s, why %s gets a %s', (name, resource, action, reason) => {
  expect(why(name, resource, action)).toContain(reason);
});

test('transitions that only go on with earlier decisions are folded together', () => {
  const runs = foldQuiet(timeline.transitions).map((run) => run.map(nameOf));
  expect(runs).toContainEqual(['node1/pe-input-5', 'node1/pe-input-6', 'node1/pe-input-7']);
});

describe('the files', () => {
  const text = schedulerInputText(given, 'report/node3/pengine/pe-input-12');
  const read = (files) =>
    readSchedulerInputs(
      Object.entries(files).map(([path, content]) => ({ path, content, isOptional: true })),
    );

  test('may hold an input twice, and one that is broken is named and left out', () => {
    const { inputs, findings } = read({
      'a/pe-input-12.gz': gzipSync(text),
      'b/pe-input-12': text,
      'a/pe-input-13.gz': gzipSync(text).subarray(0, 99),
      'a/pe-input-14': text.replace(/execution-date="\d+"/, ''),
      'a/pe-input.last': '14',
    });
    expect(inputs).toHaveLength(1);
    expect(findings.map(({ file }) => file)).toEqual(['a/pe-input-13.gz', 'a/pe-input-14']);
    expect(() => read({ 'a/notes.txt': 'hello' })).toThrow('no scheduler input');
  });

  test("never give away a parameter's value", () => {
    const withPassword = (password, epoch) =>
      text
        .replace(/(name="fail_start_on" value=")node2/, `$1${password}`)
        .replace(/ epoch="\d+"/, ` epoch="${epoch}"`);
    const told = timelineOf(
      read({ 'pe-input-1': withPassword('SEK-1', 1), 'pe-input-2': withPassword('SEK-2', 2) }).inputs,
    );
    expect(messages(told.transitions[1].events)).toEqual([
      'The parameter fail_start_on of web-server was set.',
    ]);
    expect(JSON.stringify(told)).not.toContain('SEK-');
  });
});
