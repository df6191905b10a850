import { listOf, type Trouble } from '@berth/model';
import { uniq } from 'es-toolkit';
import type { Alerts } from '../../../notifications/alerts';
import type { Start } from '../start';

const MOST_CAUSES = 3;

const TROUBLES: Record<Trouble['kind'], string> = {
  stranded: 'Stranded',
  error: 'In error',
  'on-maintenance-node': 'Stuck on a node in maintenance',
};

export function standingAlerts({ simulation }: Start): Pick<Alerts, 'resources' | 'rules'> {
  const { troubles, droppedRules, conflicts } = simulation.standing();
  const sentences = Object.entries(TROUBLES).flatMap(([kind, words]) => {
    const same = troubles.filter((trouble) => trouble.kind === kind);
    const causes = uniq(same.flatMap(({ reasons }) => reasons.map(({ message }) => message)));
    return same.length === 0
      ? []
      : [
          `${words}: ${listOf(
            same.map(({ resource }) => resource),
            5,
          )}.`,
          ...causes.slice(0, MOST_CAUSES),
        ];
  });
  const causes = conflicts.slice(0, MOST_CAUSES).map(({ message, fix }) => `${message} ${fix}`);
  return {
    resources: {
      level: 0,
      subjects: uniq(troubles.map(({ resource }) => resource)),
      message: sentences.join(' '),
    },
    rules: {
      level: 0,
      subjects: droppedRules,
      message: [`The manager drops ${listOf(droppedRules, 5)}.`, ...causes].join(' '),
    },
  };
}
