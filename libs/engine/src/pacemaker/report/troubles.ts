import type { Reason, Trouble } from '@berth/model';
import { uniqBy } from 'es-toolkit';
import * as because from '../reasons';
import type { Run, Survey } from '../run';
import type { Unit } from '../state/unit';
import { stateOf } from './placement';
import { refusalsOf } from './refusals';

export function troublesOf(survey: Survey): Trouble[] {
  const troubles: Trouble[] = [];
  for (const unit of survey.units) {
    const { kind, name, instance, cloning } = unit.blueprint;
    if (kind !== 'primitive' || instance) continue;
    const isQuiet =
      !cloning && unit.activities.length === 1 && unit.current!.available && !unit.failed && !unit.block;
    const trouble = isQuiet ? undefined : troubleOf(survey, name, survey.copiesOf(name));
    if (trouble) troubles.push(trouble);
  }
  const stranded = troubles.filter(({ reasons }) => reasons.length === 0);
  if (stranded.length === 0) return troubles;
  const itemized = survey.itemizing(stranded.map(({ resource }) => resource));
  for (const trouble of stranded) trouble.reasons = obstacles(itemized, itemized.copiesOf(trouble.resource));
  return troubles;
}

/** The reasons of one that is stranded are left empty where they need itemized scores. */
function troubleOf(survey: Survey, resource: string, copies: Unit[]): Trouble | undefined {
  const state = stateOf(survey, copies);
  if (state === 'stranded') {
    const lacksQuorum = copies.some((unit) => survey.prospects.lacksQuorum(unit));
    return { resource, kind: 'stranded', node: null, reasons: lacksQuorum ? [because.NO_QUORUM] : [] };
  }
  for (const unit of copies) {
    const host = unit.current;
    if (!host) continue;
    const isStuck = survey.isStuck(unit);
    if (unit.block || unit.failed || isStuck) {
      const why = unit.block ?? (isStuck ? because.cannotStop : because.failed);
      return { resource, kind: 'error', node: host.name, reasons: [why(host)] };
    }
    if (host.standby && !survey.decided().unit(unit.blueprint).managed) {
      return { resource, kind: 'on-maintenance-node', node: host.name, reasons: [because.unmanaged(host)] };
    }
  }
  const { cloning, traits } = copies[0]!.blueprint;
  const wantsPromotion = state === 'running' && cloning?.promotable && cloning.promotedMax > 0;
  if (!wantsPromotion || traits.targetRole === 'Unpromoted' || traits.targetRole === 'Stopped')
    return undefined;
  const isPromotable =
    copies.some((unit) => unit.isPromoted) || copies.some((unit) => survey.prospects.can(unit, 'promote'));
  return isPromotable ? undefined : { resource, kind: 'error', node: null, reasons: [because.NO_PROMOTION] };
}

/** Why no node takes it. What is the same for several nodes is said once. */
function obstacles(run: Run, copies: Unit[]): Reason[] {
  const refusals = refusalsOf(run, copies);
  const onAvailable = refusals.filter((_, index) => run.hosts[index]!.available).flat();
  const reasons = onAvailable.length > 0 ? onAvailable : refusals.flat();
  return uniqBy(reasons, ({ code, rules, partner }) => `${code} ${rules?.join()} ${partner}`);
}
