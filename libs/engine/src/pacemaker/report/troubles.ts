import type { Reason, Trouble } from '@berth/model';
import { uniqBy } from 'es-toolkit';
import * as because from '../reasons';
import type { Run, Scheduler } from '../scheduler';
import type { Resource } from '../state/resource';
import { stateOf } from './placement';
import { refusalsOf } from './verdicts';

export function troublesOf(scheduler: Scheduler): Trouble[] {
  const troubles: Trouble[] = [];
  for (const resource of scheduler.resources) {
    const { kind, name, instance, cloning } = resource.spec;
    if (kind !== 'primitive' || instance) continue;
    const isQuiet =
      !cloning &&
      resource.activities.length === 1 &&
      resource.current!.available &&
      !resource.failed &&
      !resource.block;
    const trouble = isQuiet ? undefined : troubleOf(scheduler, name, scheduler.copiesOf(name));
    if (trouble) troubles.push(trouble);
  }
  const stranded = troubles.filter(({ reasons }) => reasons.length === 0);
  if (stranded.length === 0) return troubles;
  const itemized = scheduler.itemizing(stranded.map(({ resource }) => resource));
  for (const trouble of stranded) trouble.reasons = obstacles(itemized, itemized.copiesOf(trouble.resource));
  return troubles;
}

/** The reasons of one that is stranded are left empty where they need itemized scores. */
function troubleOf(scheduler: Scheduler, id: string, copies: Resource[]): Trouble | undefined {
  const state = stateOf(scheduler, copies);
  if (state === 'stranded') {
    const lacksQuorum = copies.some((resource) => scheduler.decided().flags.lacksQuorum(resource));
    return { resource: id, kind: 'stranded', node: null, reasons: lacksQuorum ? [because.NO_QUORUM] : [] };
  }
  for (const resource of copies) {
    const host = resource.current;
    if (!host) continue;
    const isStuck = scheduler.isStuck(resource);
    if (resource.block || resource.failed || isStuck) {
      const why = resource.block ?? (isStuck ? because.cannotStop : because.failed);
      return { resource: id, kind: 'error', node: host.name, reasons: [why(host)] };
    }
    if (host.standby && !scheduler.decided().resource(resource.spec).managed) {
      return {
        resource: id,
        kind: 'on-maintenance-node',
        node: host.name,
        reasons: [because.unmanaged(host)],
      };
    }
  }
  const { cloning, options } = copies[0]!.spec;
  const wantsPromotion = state === 'running' && cloning?.promotable && cloning.promotedMax > 0;
  if (!wantsPromotion || options.targetRole === 'Unpromoted' || options.targetRole === 'Stopped')
    return undefined;
  const isPromotable =
    copies.some((resource) => resource.isPromoted) ||
    copies.some((resource) => scheduler.can(resource, 'promote'));
  return isPromotable
    ? undefined
    : { resource: id, kind: 'error', node: null, reasons: [because.NO_PROMOTION] };
}

/** Why no node takes it. What is the same for several nodes is said once. */
function obstacles(run: Run, copies: Resource[]): Reason[] {
  const refusals = refusalsOf(run, copies);
  const onAvailable = refusals.filter((_, index) => run.hosts[index]!.available).flat();
  const reasons = onAvailable.length > 0 ? onAvailable : refusals.flat();
  return uniqBy(reasons, ({ code, rules, partner }) => `${code} ${rules?.join()} ${partner}`);
}
