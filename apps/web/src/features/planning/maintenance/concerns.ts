import { describePeak, isTooFull, listOf } from '@berth/model';
import type { Schemas } from '../../../api';
import { countOf, type Tone } from '../../../ui';
import { FIT_LOOKS } from '../looks';

export type Visit = Schemas['MaintenanceVisit'];

interface Concern {
  tone: Tone;
  label: string;
  sentence: string;
}

/** What an administrator must know before a node's maintenance, the worst first. */
export function concernsOf(visit: Visit): Concern[] {
  const { node, quorateWhileDown, settles, left, staying, fit, peak, guests, notReturning } = visit;
  const concern = (tone: Tone, label: string, sentence: string): Concern => ({ tone, label, sentence });
  const stuck = listOf(
    staying.map(({ resource }) => resource),
    3,
  );
  const concerns = [
    !quorateWhileDown && concern('bad', 'Loses quorum', `Quorum is lost while ${node} reboots.`),
    left.length > 0 &&
      concern('bad', `${left.length} cannot leave`, `No other node takes ${listOf(left, 3)}.`),
    !settles && concern('bad', 'Never settles', 'The manager would keep moving resources for ever.'),
    isTooFull(fit) &&
      peak &&
      concern(
        FIT_LOOKS[fit].tone,
        describePeak(peak),
        `While ${node} is out, the cluster runs with ${describePeak(peak)}.`,
      ),
    left.length === 0 &&
      staying.length > 0 &&
      concern('warn', 'Needs a rescue', `${stuck} will not leave without help.`),
    guests.length > 0 &&
      concern('warn', `${guests.length} outside HA`, `HA will not move ${countOf(guests.length, 'guest')}.`),
    notReturning.length > 0 &&
      concern(
        'info',
        `${notReturning.length} will not return`,
        `${countOf(notReturning.length, 'resource')} will not return.`,
      ),
  ];
  return concerns.filter((one) => typeof one === 'object' && one !== null);
}
