import { changeSchema, EMPTY_PACEMAKER_CLUSTER, parseDate } from '@berth/model';
import { pcmk } from '@berth/testing';
import { expect, test } from 'vitest';
import { applyChanges } from './apply';

const apply = (change) =>
  applyChanges(
    EMPTY_PACEMAKER_CLUSTER,
    [pcmk.primitive('a'), change].map((one) => changeSchema.parse(one)),
    new Date(0),
  );
const monitors = (...list) => ({
  op: 'set-resource',
  resource: 'a',
  settings: { operations: list.map(([interval, settings]) => ({ name: 'monitor', interval, settings })) },
});
const during = (hours) =>
  pcmk.rule('scored-location', 'night', {
    resource: 'a',
    clauses: [
      {
        score: 1,
        when: { test: 'all', of: [{ test: 'date', operation: 'date_spec', calendar: { hours } }] },
      },
    ],
  });

test.each([
  [
    'two monitor operations every 1min',
    monitors(['60s', { role: 'Promoted' }], ['1min', { role: 'Unpromoted' }]),
  ],
  ['role takes one of', monitors(['10s', { role: 'primary' }])],
  ['on-fail takes one of', monitors(['10s', { 'on-fail': 'reboot' }])],
  ['enabled takes one of', monitors(['10s', { enabled: 'yes' }])],
  ['timeout takes a duration', monitors(['10s', { timeout: 'soon' }])],
  ['not both', monitors(['10s', { 'start-delay': '1s', 'interval-origin': '02:00' }])],
  ['Use two tests, 22- and -6', during('22-6')],
])('refuses what Pacemaker would reject or misread: %s', (message, change) => {
  expect(() => apply(change)).toThrow(message);
});

test('a month has only its own days', () => {
  expect(['2027-02-31', '2027-02-29', '2028-02-29'].map(parseDate)).toEqual([
    undefined,
    undefined,
    Date.UTC(2028, 1, 29),
  ]);
});

test('an agent may be given as Pacemaker writes it', () => {
  const add = (agent) => ({ op: 'add-resource', resource: { id: 'ip', kind: 'primitive', agent } });
  expect(apply(add('ocf:heartbeat:IPaddr2')).resources.get('ip').agent).toEqual({
    class: 'ocf',
    provider: 'heartbeat',
    type: 'IPaddr2',
  });
  expect(() => apply(add('IPaddr2'))).toThrow('write the agent as ocf:heartbeat:IPaddr2');
});
