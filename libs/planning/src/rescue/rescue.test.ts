import { fail, failStart, location, maintain, separate, together } from '@berth/testing';
import { describe, expect, it } from 'vitest';
import { blockedByPartner, context, follow, inTrouble, nodeOf, sketch, step } from '../test/support';
import { rescue } from './rescue';

const pinned = (id, ...nodes) =>
  location(`pin-${id.slice(3)}`, [id], Object.fromEntries(nodes.map((node) => [node, 0])), { strict: true });

function rescued(fields, ...event) {
  const start = sketch(fields);
  const found = rescue(start, event, context());
  return { ...found, end: follow(step(step(start).next, ...event).next, found) };
}

describe('rescue', () => {
  it('is not needed where the manager copes', () => {
    const found = rescued({ on: { pve1: ['vm:100'], pve2: [], pve3: [] } }, fail('pve1'));
    expect(found).toMatchObject({ outcome: 'not-needed', steps: [] });
  });

  it('moves the partner that stands in the way', () => {
    const found = rescued(blockedByPartner(), fail('pve1'));
    expect(found).toMatchObject({ outcome: 'moves', instructions: ['Move vm:101 to pve3.'] });
    expect(found.moves.map(({ resource, to }) => [resource, to])).toContainEqual(['vm:100', 'pve2']);
  });

  it('widens a preference where the partner cannot move', () => {
    const { rules, ...fields } = blockedByPartner();
    const found = rescued({ ...fields, rules: [...rules, pinned('vm:101', 'pve2')] }, maintain('pve1'));
    expect(found).toMatchObject({ outcome: 'edits', instructions: ['Add pve3 to home.'] });
    expect(nodeOf(found.end, 'vm:100')).toBe('pve3');
  });

  it('turns failback off for one resource rather than edit a rule of many', () => {
    const found = rescued(
      {
        on: { pve1: ['vm:100'], pve2: ['vm:101', 'vm:102'], pve3: [] },
        rules: [
          location('home', ['vm:100', 'vm:102'], { pve1: 0, pve2: 0 }),
          pinned('vm:101', 'pve2'),
          separate('apart', 'vm:100', 'vm:101'),
        ],
      },
      maintain('pve1'),
    );
    expect(found.instructions).toEqual(['Turn failback off for vm:100.', 'Move vm:100 to pve3.']);
  });

  it('edits the legacy group that a rule stands for', () => {
    const found = rescued(
      {
        on: { pve1: ['vm:100'], pve2: ['vm:101'], pve3: [] },
        groups: [
          { id: 'front', nodes: { pve1: 0, pve2: 0 } },
          { id: 'back', nodes: { pve2: 0 }, restricted: true },
        ],
        resources: { 'vm:100': { group: 'front' }, 'vm:101': { group: 'back' } },
        rules: [separate('apart', 'vm:100', 'vm:101')],
      },
      fail('pve1'),
    );
    expect(found).toMatchObject({ outcome: 'edits', instructions: ['Add pve3 to the group front.'] });
  });

  it('disables a rule for as long as two resources need to swap nodes', () => {
    const found = rescued(
      {
        on: { pve1: ['vm:100'], pve2: ['vm:101'], pve3: ['vm:102'] },
        rules: [
          pinned('vm:100', 'pve1', 'pve2'),
          pinned('vm:101', 'pve2', 'pve3'),
          pinned('vm:102', 'pve2', 'pve3'),
          separate('first', 'vm:100', 'vm:101'),
          separate('second', 'vm:101', 'vm:102'),
        ],
      },
      fail('pve1'),
    );
    expect(found.outcome).toBe('edits');
    expect([found.instructions[0], found.instructions.at(-1)]).toEqual([
      'Disable second.',
      'Enable second again.',
    ]);
    expect(inTrouble(found.end)).toEqual([]);
    expect(found.end.ruleStates().filter(({ state }) => state !== 'holding')).toEqual([]);
  });

  it('names only the rules that clash, and still rescues the rest', () => {
    const found = rescued(
      {
        on: { pve1: ['vm:100', 'vm:200'], pve2: ['vm:101', 'vm:201', 'vm:202'], pve3: ['vm:203'] },
        rules: [
          ...blockedByPartner().rules,
          pinned('vm:200', 'pve1', 'pve2'),
          pinned('vm:202', 'pve2'),
          together('joined', 'vm:201', 'vm:202'),
          separate('split', 'vm:200', 'vm:201'),
          separate('bystander', 'vm:200', 'vm:203'),
        ],
      },
      fail('pve1'),
    );
    expect(found).toMatchObject({
      outcome: 'impossible',
      steps: [],
      rules: ['joined', 'pin-200', 'pin-202', 'split'],
      contradictions: [{ minimal: true }],
      bestEffort: { instructions: ['Move vm:101 to pve3.'], left: ['vm:200'] },
    });
  });

  it('is impossible without quorum', () => {
    const found = rescued(blockedByPartner(), fail('pve1'), fail('pve2'));
    expect(found).toMatchObject({
      outcome: 'impossible',
      rules: [],
      message: expect.stringContaining('quorum'),
    });
  });

  it('never moves a resource to where it would end in error', () => {
    const fields = blockedByPartner({
      on: { pve1: ['vm:100'], pve2: ['vm:101'], pve3: [], pve4: [] },
      resources: { 'vm:101': { maxRelocate: 0 } },
    });
    expect(rescued(fields, fail('pve1'), failStart('vm:101', 'pve3')).instructions).toEqual([
      'Move vm:101 to pve4.',
    ]);
  });

  it('claims nothing when the time is up', () => {
    const found = rescue(sketch(blockedByPartner()), [fail('pve1')], context(0));
    expect(found).toMatchObject({ outcome: 'unknown', steps: [], rules: [] });
  });
});
