import { QueryRunnerAlreadyReleasedError, QueryRunnerProviderAlreadyReleasedError } from 'typeorm';
import { expect, test } from 'vitest';
import { isDatabaseOutage } from './errors';

test('a connection that breaks between two statements is an outage, and a fault of Berth is not', () => {
  const errors = [
    new QueryRunnerAlreadyReleasedError(),
    new QueryRunnerProviderAlreadyReleasedError(),
    new TypeError('No.'),
  ];
  expect(errors.map(isDatabaseOutage)).toEqual([true, true, false]);
});
