import {
  countOf,
  describePeak,
  isOutOfMemory,
  isTooFull,
  listOf,
  type Hazard,
  type Trouble,
} from '@berth/model';
import { uniqBy } from 'es-toolkit';
import { causesOf, curesOf } from '../troubles';
import type { Concern, Visit } from './schema';

export interface Risks {
  /** While the node is drained, and while it is down. */
  hazards: Hazard[];
  /** What is in error or has no promoted instance meanwhile, and was not before. */
  failed: Trouble[];
  /** What no other node takes. */
  left: Trouble[];
  /** The steps that would undo the preparations, where that is not possible. */
  kept: string[];
}

/** What an administrator must know before a node's maintenance, the worst first. */
export function concernsOf(
  visit: Omit<Visit, 'concerns' | 'tasks'>,
  { hazards, failed, left, kept }: Risks,
): Concern[] {
  const { node, quorateWhileDown, settles, staying, fit, peak, loads, guestPlans, guests, notReturning } =
    visit;
  const concerns: Concern[] = [];
  const add = (severity: Concern['severity'], label: string, ...sentences: string[]): void => {
    concerns.push({ severity, label, message: sentences.join(' ').trim() });
  };
  const names = (troubles: Trouble[]): string => listOf(troubles.map(({ resource }) => resource));

  if (!quorateWhileDown) add('error', 'Loses quorum', `The cluster loses quorum while ${node} is down.`);
  for (const { code, message } of uniqBy(hazards, ({ message }) => message))
    if (code !== 'no-promoted-instance')
      add('error', code === 'ceph-stalls' ? 'Ceph stalls' : 'HA is not working', message);
  if (failed.length > 0)
    add(
      'error',
      `${failed.length} out of service`,
      `To take ${node} out puts ${names(failed)} out of service.`,
      causesOf(failed),
    );
  if (left.length > 0) {
    const down = `No other node takes ${names(left)}, so ${left.length === 1 ? 'it is' : 'they are'} down meanwhile.`;
    add('error', `${left.length} down meanwhile`, down, causesOf(left), ...curesOf(left));
  }
  if (!settles) add('error', 'Never settles', 'The manager would keep moving resources for ever.');
  if (peak && isTooFull(fit)) {
    const severity = loads.some(isOutOfMemory) ? 'error' : 'warning';
    add(severity, describePeak(peak), `While ${node} is out, the cluster runs with ${describePeak(peak)}.`);
  }
  const helped = staying.filter(({ resource }) => !left.some((one) => one.resource === resource));
  if (helped.length > 0)
    add('warning', 'Needs help', `${names(helped)} will find no other node without help.`);

  const moved = new Set(guestPlans.flatMap(({ guest, to }) => (to === null ? [] : guest)));
  const down = guests.filter((id) => !moved.has(id));
  if (down.length > 0)
    add(
      'warning',
      `${down.length} outside HA down`,
      `HA does not manage ${listOf(down)}, which will be down until ${node} is back.`,
    );
  if (kept.length > 0)
    add('warning', 'Cannot be undone', 'These steps would not work afterwards, and are left out:', ...kept);
  if (moved.size > 0)
    add(
      'info',
      `${moved.size} outside HA`,
      `You move ${countOf(moved.size, 'guest')} that HA does not manage.`,
    );
  if (notReturning.length > 0)
    add(
      'info',
      `${notReturning.length} will not return`,
      `${countOf(notReturning.length, 'resource')} will not return.`,
    );
  return concerns;
}
