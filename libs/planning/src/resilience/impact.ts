import type { Simulation } from '@berth/engine';
import { isTooFull, listOf, type Place } from '@berth/model';
import { difference, maxBy, uniq } from 'es-toolkit';
import { settle, withShare, type Context } from '../context';
import type { Impact, Resilience, Scenario } from './schema';
import { sweep } from './sweep';
import { isLost, rankOf } from './verdict';

type Shift = Impact['worse'][number];

/** What a draft does to the cluster's resilience. `baseline` is the stored cluster's sweep, where that is known. */
export function resilienceImpact(
  stored: Simulation,
  drafted: Simulation,
  context: Context,
  baseline = sweep(stored, {}, withShare(context, 1 / 2)),
): Impact {
  const impact = compareResilience(baseline, sweep(drafted, {}, context));
  if (impact.effect === 'worse') return impact;

  // What no longer runs cannot be lost in a failure, which is no gain.
  const { reduced, stopped } = noLongerRunning(settle(stored, context), settle(drafted, context));
  if (reduced.length > 0) {
    const message = `Less resilient: ${listOf(reduced, 3)} would run on fewer nodes than now.`;
    return { ...impact, effect: 'worse', message };
  }
  if (stopped.length > 0 && impact.effect === 'better') {
    const message = `No failure ends worse than now, but HA would no longer keep ${listOf(stopped, 3)} running.`;
    return { ...impact, effect: 'same', message };
  }
  return impact;
}

function noLongerRunning(before: Simulation, after: Simulation): { reduced: string[]; stopped: string[] } {
  const instances = (place: Place | undefined): number =>
    place?.state === 'running' ? place.nodes.length : 0;
  const [was, is] = [before.placement(), after.placement()];
  const fewer = Object.keys(was).filter((id) => instances(is[id]) < instances(was[id]));
  return {
    reduced: fewer.filter((id) => instances(is[id]) > 0),
    stopped: fewer.filter((id) => instances(is[id]) === 0),
  };
}

/** To tell Berth more, or less, changes what it knows and not how the cluster stands. */
function severityOf({ grade, fit }: Scenario): number {
  return rankOf(grade !== 'not-checked' ? grade : isTooFull(fit) ? 'tight' : 'survives');
}

const downIn = ({ stranded, failed }: Scenario): string[] => [...stranded, ...failed];

/** Compares the same sweep without a draft and with it. */
export function compareResilience(before: Resilience, after: Resilience): Impact {
  const earlier = new Map(before.scenarios.map((scenario) => [scenario.nodes.join(), scenario]));
  // A node that comes online brings a scenario of its own, which is no worse than the worst before.
  const worstBefore = Math.max(0, ...before.scenarios.map(severityOf));
  const [worse, better]: [Shift[], Shift[]] = [[], []];
  for (const scenario of after.scenarios) {
    const { nodes, grade, effect } = scenario;
    const old = earlier.get(nodes.join());
    if (!old && !before.verdict.complete) continue;
    const [wasDown, isDown] = [old ? downIn(old) : [], downIn(scenario)];
    const newlyStranded = difference(isDown, [...wasDown, ...scenario.accepted]);
    const shift = { nodes, before: old?.grade ?? null, after: grade, effect, newlyStranded };
    const change = severityOf(scenario) - (old ? severityOf(old) : worstBefore);
    // Where resources are down either way, which they are says more than the grade. Error is worse than stranded.
    const isByResources = old && wasDown.length > 0 && isDown.length > 0 && old.quorate === scenario.quorate;
    const trend = isByResources
      ? newlyStranded.length ||
        Math.min(0, isDown.length - wasDown.length) ||
        scenario.failed.length - old.failed.length
      : change;
    if (trend > 0) worse.push(shift);
    else if (old && trend < 0) better.push(shift);
  }

  const verdicts = { before: before.verdict, after: after.verdict, worse, better };
  if (worse.length > 0)
    return { ...verdicts, effect: 'worse', message: `Less resilient: ${describe(worse)}` };
  if (isLost(after.verdict.grade) && !isLost(before.verdict.grade) && before.verdict.complete)
    return { ...verdicts, effect: 'worse', message: `Less resilient. ${after.verdict.message}` };
  if (!before.verdict.complete || !after.verdict.complete)
    return { ...verdicts, effect: 'unknown', message: 'The time limit came before every failure was tried.' };
  if (better.length > 0)
    return { ...verdicts, effect: 'better', message: `More resilient. ${after.verdict.message}` };
  return { ...verdicts, effect: 'same', message: 'No less resilient than now.' };
}

function describe(worse: Shift[]): string {
  const { nodes, after: grade, effect } = maxBy(worse, ({ after }) => rankOf(after))!;
  const alike = worse.filter(({ after }) => after === grade);
  const down = listOf(uniq(alike.flatMap(({ newlyStranded }) => newlyStranded)), 3);
  if (grade !== 'strands' || !down) {
    const others =
      worse.length > 1 ? `, and ${worse.length - 1} more end${worse.length > 2 ? '' : 's'} worse` : '';
    return `a failure of ${listOf(nodes)} then ${effect}${others}.`;
  }
  const failing = listOf(
    alike.flatMap((shift) => shift.nodes),
    3,
  );
  return `a failure of ${alike.length > 1 ? 'any one of ' : ''}${failing} would strand ${down}.`;
}
