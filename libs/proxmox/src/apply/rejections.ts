import { listOf, type Objection, type ProxmoxCluster } from '@berth/model';
import { isBefore } from '../read/release';
import { isMove, type Call } from './action';
import type { RuleCheck } from './rule-order';
import type { PreviewedStep } from './step';

type Cause = [code: string, cause: string];

/** The resources that are in HA while a step's rules are written: after its additions, before its removals. */
export function managedDuring({ before, after }: PreviewedStep): Set<string> {
  return new Set([...before.resources, ...after.resources].map(({ id }) => id));
}

/** The calls that Proxmox would answer with an error, or take and then not carry out. */
export function rejectionsOf(calls: readonly Call[], step: PreviewedStep, check: RuleCheck): Objection[] {
  if (calls.length === 0) return [];
  const managed = managedDuring(step);
  const dropped = calls.some(({ on }) => on === 'rules') ? check(step.after.rules) : [];
  const causeOf = (call: Call): Cause | undefined => {
    if (call.verb === 'delete') return undefined;
    if (/[\r\n]/.test(call.params.comment ?? '')) return ['invalid-comment', 'a comment must be one line'];
    if (call.on === 'resources') return resourceCause(call, step);
    if (call.on !== 'rules') return undefined;
    if (dropped.includes(call.id))
      return [
        'rule-conflict',
        'Proxmox takes no edit that leaves a rule in conflict. Resolve that, or disable it',
      ];
    return ruleCause(call, step.after, managed);
  };
  return calls.flatMap((call) => {
    const [code, cause] = causeOf(call) ?? [];
    return code ? { code, message: `${call.summary}: ${cause}.` } : [];
  });
}

function resourceCause(call: Call & { id: string }, { before, after }: PreviewedStep): Cause | undefined {
  const [was, is] = [before, after].map(({ resources }) => resources.find(({ id }) => id === call.id));
  if (was?.status?.phase === 'error' && (isMove(call) || is?.state !== 'disabled'))
    return ['resource-in-error', 'it is in error, and Proxmox takes nothing for it until it is disabled'];
  if (isMove(call) && is?.node === was?.node && is?.node !== call.params.node)
    return ['move-refused', 'it would not end up there. Try the move as a step of its own'];
  return undefined;
}

function ruleCause(
  { id, params }: Call & { id: string },
  { rules, nodes, options: { release } }: ProxmoxCluster,
  managed: Set<string>,
): Cause | undefined {
  const rule = rules.find((each) => each.id === id)!;
  const needsMembers = 'resources' in params || (!isBefore(release, '5.1.2') && isBefore(release, '5.2.0'));
  const strangers = needsMembers ? rule.resources.filter((member) => !managed.has(member)) : [];
  if (strangers.length > 0)
    return [
      'unknown-resource',
      `Proxmox takes only members that are in HA. Remove ${listOf(strangers)} from it`,
    ];
  const named = rule.type === 'location' && 'nodes' in params ? Object.keys(rule.nodes) : [];
  const gone = named.filter((name) => !nodes.some((node) => node.name === name));
  if (gone.length > 0)
    return ['unknown-node', `Proxmox takes only nodes that it has. Remove ${listOf(gone)} from it`];
  return undefined;
}
