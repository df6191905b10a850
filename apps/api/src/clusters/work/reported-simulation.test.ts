import { simulate } from '@berth/engine';
import { changeSchema, EMPTY_PACEMAKER_CLUSTER } from '@berth/model';
import { pcmk } from '@berth/testing';
import { expect, test } from 'vitest';
import { ReportedSimulation, reportOn } from './reported-simulation';

const START = '2200-01-01T00:00:00Z';
const clauses = [
  { score: 10, when: { test: 'all', of: [{ test: 'date', operation: 'in_range', start: START }] } },
];
const changes = [
  pcmk.node('a'),
  pcmk.primitive('job'),
  pcmk.rule('scored-location', 'later', { resource: 'job', clauses }),
];

function reportedAt(now) {
  const { next } = simulate(EMPTY_PACEMAKER_CLUSTER, now).step(
    changes.map((change) => changeSchema.parse(change)),
    { now },
  );
  return new ReportedSimulation(next.cluster, JSON.parse(JSON.stringify(reportOn(next))));
}

test('a report holds until a date rule changes', () => {
  const reported = reportedAt(new Date());
  expect([new Date(), new Date(START)].map(reported.holdsAt)).toEqual([true, false]);
});

test('a report of another time does not pass for the present', () => {
  expect(reportedAt(new Date('2201-01-01')).holdsAt(new Date())).toBe(false);
});
