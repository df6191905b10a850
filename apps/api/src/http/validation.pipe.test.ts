import { previewRequestSchema } from '@berth/model';
import { expect, test } from 'vitest';
import { parseRequest } from './validation.pipe';

const parse = (changes: unknown[]) => () => parseRequest(previewRequestSchema, { steps: [{ changes }] });

test('a fault inside a union is named in words, and for programs by its path', () => {
  const change = { op: 'add-resource', resource: { id: 'vm:100', maxRestart: 'often' } };
  expect(parse([change])).toThrow(
    expect.objectContaining({
      message: 'Max restart of the resource: must be a number.',
      details: { issues: [{ path: 'steps[0].changes[0].resource.maxRestart', message: 'must be a number' }] },
    }),
  );
});

test.each([
  [{ op: 'delete-rule' }, 'Id: is missing.'],
  [{ op: 'delete-rule', id: '' }, 'Id: is empty.'],
  [{ op: 'set-node', node: 'a', settings: { votes: -1 } }, 'Votes: must be at least 0.'],
  [{ op: 'set-node-state', node: 'a', state: 'up' }, 'State: must be one of online, offline, maintenance.'],
])('%j is refused with "%s"', (change, message) => {
  expect(parse([change])).toThrow(message);
});

test.each([
  ['wrong types', {}],
  ['failed checks', { op: 'delete-rule', id: '' }],
])('150,000 %s are a 400 like any other', (_, change) => {
  expect(parse(Array(150_000).fill(change))).toThrow(expect.objectContaining({ status: 400 }));
});
