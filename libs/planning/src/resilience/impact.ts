import { listOf } from '@berth/model';
import { difference } from 'es-toolkit';
import { gradeSchema, type Grade, type Impact, type Resilience } from './schema';

type Shift = Impact['worse'][number];

const rank = (grade: Grade): number => gradeSchema.options.indexOf(grade);

/** What a draft does to the cluster's resilience, from the same sweep without it and with it. */
export function compareResilience(before: Resilience, after: Resilience): Impact {
  const earlier = new Map(before.scenarios.map((scenario) => [scenario.nodes.join(), scenario]));
  const [worse, better]: [Shift[], Shift[]] = [[], []];
  for (const { nodes, grade, stranded } of after.scenarios) {
    const old = earlier.get(nodes.join());
    if (!old && !before.verdict.complete) continue;
    const newlyStranded = difference(stranded, old?.stranded ?? []);
    const shift = { nodes, before: old?.grade ?? null, after: grade, newlyStranded };
    // A node that comes online brings a scenario of its own, which is no worse than the worst before.
    const change = rank(grade) - rank(old?.grade ?? before.verdict.grade);
    if (change > 0 || (old && grade === 'strands' && change === 0 && newlyStranded.length > 0))
      worse.push(shift);
    else if (old && (change < 0 || stranded.length < old.stranded.length)) better.push(shift);
  }
  const verdicts = { before: before.verdict, after: after.verdict, worse, better };
  if (worse.length > 0)
    return { ...verdicts, effect: 'worse', message: `Less resilient: ${describe(worse)}` };
  if (!before.verdict.complete || !after.verdict.complete) {
    return { ...verdicts, effect: 'unknown', message: 'The time limit came before every failure was tried.' };
  }
  if (better.length > 0)
    return { ...verdicts, effect: 'better', message: `More resilient. ${after.verdict.message}` };
  return { ...verdicts, effect: 'same', message: 'No less resilient than now.' };
}

function describe(worse: Shift[]): string {
  const worst = Math.max(...worse.map(({ after }) => rank(after)));
  const shifts = worse.filter(({ after }) => rank(after) === worst);
  const nodes = listOf(
    shifts.flatMap((shift) => shift.nodes),
    3,
  );
  const failure = shifts.length === 1 ? `a failure of ${nodes}` : `a failure of any one of ${nodes}`;
  const stranded = listOf([...new Set(shifts.flatMap(({ newlyStranded }) => newlyStranded))], 3);
  if (shifts[0]!.after === 'loses-quorum') return `${failure} would lose quorum.`;
  return shifts[0]!.after === 'strands'
    ? `${failure} would strand ${stranded}.`
    : `${failure} would leave the cluster tight.`;
}
