import { previewRequestSchema } from '@berth/model';
import { expect, test } from 'vitest';
import { parseRequest } from './validation.pipe';

const parse = (changes: unknown[]) => () => parseRequest(previewRequestSchema, { steps: [{ changes }] });

test('a fault inside a union is named by its path', () => {
  const change = { op: 'add-resource', resource: { id: 'vm:100', maxRestart: 'often' } };
  expect(parse([change])).toThrow(/^steps\[0\]\.changes\[0\]\.resource\.maxRestart: /);
});

test.each([
  ['wrong types', {}],
  ['failed checks', { op: 'delete-rule', id: '' }],
])('150,000 %s are a 400 like any other', (_, change) => {
  expect(parse(Array(150_000).fill(change))).toThrow(expect.objectContaining({ status: 400 }));
});
