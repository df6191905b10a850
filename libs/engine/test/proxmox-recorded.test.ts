import { readFileSync } from 'node:fs';
import { preview, simulate } from '@berth/engine';
import { importFiles } from '@berth/formats';
import { previewRequestSchema } from '@berth/model';
import { NOW } from '@berth/testing';
import { expect, test } from 'vitest';

// Generated clusters, each with what the real pve-ha-manager decided after every step.
const cases = readFileSync(new URL('fixtures/proxmox-recorded.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(cases)('$name', ({ files, steps }) => {
  const request = previewRequestSchema.parse({
    steps: steps.map(({ changes }) => ({ changes })),
    include: ['placement'],
  });
  const results = preview(simulate(importFiles(files).cluster, NOW), request, NOW).steps;
  expect(results).toMatchObject(steps.map((step) => ({ ...step.expect, unsupported: [] })));
});
