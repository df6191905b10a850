import type { Standing } from '@berth/engine';
import {
  countOf,
  describePeak,
  isOutOfMemory,
  isTooFull,
  judgeTogether,
  listOf,
  type AcceptedRisk,
  type JudgedLoad,
  type Outcome,
  type Trouble,
} from '@berth/model';
import { compact, maxBy, uniq, uniqBy } from 'es-toolkit';
import { lacksQuorum, resourcesIn } from '../troubles';
import { gradeSchema, type Grade, type ResilienceVerdict, type Scenario, type SweepOptions } from './schema';

// Whether a cluster survives is decided here alone. Everything else shows the result.

export const rankOf = (grade: Grade): number => gradeSchema.options.indexOf(grade);

export const isSurvived = (grade: Grade): boolean => rankOf(grade) <= rankOf('tight');
export const isLost = (grade: Grade): boolean => rankOf(grade) > rankOf('not-checked');

/** What Berth was not told or does not model, and so cannot vouch for. */
export type Doubts = Pick<Standing, 'assumptions' | 'unsupported'>;

type Faults = Pick<Standing, 'hazards' | 'troubles'>;

function describeDoubts({ assumptions, unsupported }: Doubts): string[] {
  return [...assumptions.filter(({ unchecked }) => unchecked), ...unsupported].map(({ message }) => message);
}

const isUnpromoted = ({ reasons }: Trouble): boolean => reasons.some(({ code }) => code === 'promotion');

/** The worst that can be said of the state after a failure. `troubles` are those that were not accepted. */
export function gradeFailure(
  outcome: Outcome,
  troubles: Trouble[],
  loads: JudgedLoad[],
): Pick<Scenario, 'grade' | 'effect'> {
  const { hazards, settles, quorate, retrying = [] } = outcome;
  const [stranded, failed] = [resourcesIn(troubles, 'stranded'), resourcesIn(troubles, 'error')];
  const graded = (grade: Grade, effect: string): Pick<Scenario, 'grade' | 'effect'> => ({ grade, effect });

  if (stranded.length > 0) {
    const also = failed.length > 0 ? `, and leaves ${listOf(failed, 3)} in error` : '';
    return lacksQuorum(troubles)
      ? graded('loses-quorum', 'loses quorum')
      : graded('strands', `strands ${listOf(stranded, 3)}${also}`);
  }
  if (failed.length > 0) {
    const isForRole = troubles.every((trouble) => trouble.kind !== 'error' || isUnpromoted(trouble));
    const fate = isForRole ? 'with no instance that can be promoted' : 'in error';
    return graded('ends-in-error', `leaves ${listOf(failed, 3)} ${fate}`);
  }
  if (hazards.some(({ code }) => code === 'ceph-stalls'))
    return graded('stalls', 'stalls the guests on Ceph');
  const overfull = loads.filter(isOutOfMemory).map(({ node }) => node);
  if (overfull.length > 0) return graded('out-of-memory', `runs ${listOf(overfull, 3)} out of memory`);
  if (!settles) return graded('never-settles', 'keeps resources moving for ever');
  if (hazards.length > 0) return graded('unprotected', 'comes while HA is not fully working');
  if (describeDoubts(outcome).length > 0) return graded('not-checked', 'is not checked');

  const { fit, peak } = judgeTogether(loads);
  if (isTooFull(fit)) return graded('tight', `leaves ${peak ? describePeak(peak) : 'a node too full'}`);
  if (!quorate) return graded('tight', 'loses quorum, which this cluster runs without');
  if (retrying.length > 0) return graded('tight', `has the move of ${listOf(retrying, 3)} retried for ever`);
  return graded(
    'survives',
    troubles.length < outcome.troubles.length ? 'stops only what was accepted' : 'leaves everything running',
  );
}

export interface SweepResult {
  /** The settled cluster, before any failure. */
  present: Standing;
  accepted: AcceptedRisk[];
  scenarios: Scenario[];
  total: number;
  /** Those of every scenario, repeats and all. */
  doubts: Doubts[];
}

export function verdictOf(result: SweepResult, options: SweepOptions): ResilienceVerdict {
  const { present, scenarios, total } = result;
  const all = [present, ...result.doubts];
  const doubts: Doubts = {
    assumptions: uniqBy(
      all.flatMap(({ assumptions }) => assumptions),
      ({ code }) => code,
    ),
    unsupported: uniqBy(
      all.flatMap(({ unsupported }) => unsupported),
      ({ code }) => code,
    ),
  };
  const count = (wanted: Grade): number => scenarios.filter(({ grade }) => grade === wanted).length;
  const lost = scenarios.filter(({ grade }) => isLost(grade));
  const faults = presentFaults(present);
  const gaps = [...describeGaps(result, options), ...describeDoubts(doubts)];
  const fullest = maxBy(compact(scenarios.map(({ peak }) => peak)), ({ percent }) => percent);
  const grades = scenarios.map(({ grade }) => grade);
  const floor: Grade = faults.length > 0 ? 'unprotected' : gaps.length > 0 ? 'not-checked' : 'survives';
  const grade = maxBy([floor, ...grades], rankOf);

  const excepted = uniq(scenarios.flatMap(({ accepted }) => accepted));
  const sentences = isSurvived(grade)
    ? describeSurvival(scenarios, excepted, options)
    : [...faults, ...describeLosses(lost, total), ...notChecked(gaps)];
  return {
    passes: isSurvived(grade),
    grade,
    label:
      grade === 'survives' && excepted.length > 0
        ? `Survives, with ${countOf(excepted.length, 'accepted risk')}`
        : labelOf(grade, lost.length, options),
    message: sentences.join(' '),
    total,
    notSurvived: lost.length,
    notChecked: count('not-checked') + total - scenarios.length,
    tight: count('tight'),
    headroom: fullest ? 100 - fullest.percent : null,
    complete: scenarios.length === total,
    accepted: result.accepted,
    hazards: present.hazards,
    ...doubts,
  };
}

/** Several gaps often end in the same advice, which is then given once. */
function notChecked(gaps: string[]): string[] {
  const sentences = gaps.flatMap((gap) => gap.split(/(?<=\.) /));
  return gaps.length > 0 ? ['Not checked:', ...uniq(sentences.toReversed()).toReversed()] : [];
}

/** Why a state could not pass even if no failure went badly. Empty if it could. */
export function describeUnproven(present: Doubts & Faults): string {
  return [...presentFaults(present), ...notChecked(describeDoubts(present))].join(' ');
}

/** What keeps HA from doing its work before anything has failed. Stranded resources show in every scenario. */
function presentFaults({ hazards, troubles }: Faults): string[] {
  const stuck = troubles.filter(({ kind }) => kind === 'on-maintenance-node');
  const nodes = uniq(stuck.flatMap(({ node }) => node ?? []));
  const guests = listOf(resourcesIn(stuck, 'on-maintenance-node'), 3);
  return [
    ...hazards.map(({ message }) => message),
    ...(stuck.length > 0 ? [`Maintenance leaves ${guests} stuck on ${listOf(nodes, 3)}.`] : []),
  ];
}

function describeGaps({ scenarios, total }: SweepResult, { by }: SweepOptions): string[] {
  if (total === 0)
    return [by ? `Too few nodes that are up have the attribute ${by}.` : 'Too few nodes are up.'];
  return scenarios.length < total
    ? [`The time limit came after ${scenarios.length} of ${countOf(total, 'scenario')}.`]
    : [];
}

function labelOf(grade: Grade, lost: number, options: SweepOptions): string {
  if (grade === 'survives') return `Survives any ${describeFailures(options)}`;
  if (grade === 'tight') return 'Tight after a failure';
  if (grade === 'not-checked') return 'Not checked';
  return grade === 'unprotected' ? 'Not protected' : `${countOf(lost, 'failure')} not survived`;
}

function describeFailures({ failures = 1, by = 'node' }: SweepOptions): string {
  return failures === 1 ? `one ${by} failure` : `${failures} ${by} failures`;
}

function describeSurvival(scenarios: Scenario[], excepted: string[], options: SweepOptions): string[] {
  const tight = scenarios.filter(({ grade }) => grade === 'tight').length;
  const but = `, but ${tight} of ${scenarios.length} leave${tight === 1 ? 's' : ''} the cluster tight`;
  const replicated = uniq(scenarios.flatMap(({ losesData }) => losesData));
  return [
    ...(excepted.length > 0 ? [`The loss of ${listOf(excepted, 3)} is an accepted risk.`] : []),
    `Every ${excepted.length > 0 ? 'other ' : ''}resource survives any ${describeFailures(options)}${tight > 0 ? but : ''}.`,
    ...(replicated.length > 0
      ? [`On a replica, ${listOf(replicated, 3)} would lose what was written since the last sync.`]
      : []),
  ];
}

/** Where HA is not working, the verdict has said why already. */
function describeLosses(lost: Scenario[], total: number): string[] {
  const worst = maxBy(lost, ({ grade }) => rankOf(grade));
  if (!worst || worst.grade === 'unprotected') return [];
  return [
    ...(lost.length > 1 ? [`${lost.length} of ${total} failures are not survived.`] : []),
    describeScenario(worst),
  ];
}

export function describeScenario({ values, nodes, effect }: Scenario): string {
  return `A failure of ${listOf(values ?? nodes)} ${effect}.`;
}
