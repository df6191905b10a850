import type { Objection, ProxmoxCluster } from '@berth/model';
import { uniq } from 'es-toolkit';
import { isBefore } from '../read/release';
import type { Snapshot } from '../read/snapshot';
import { optionParams } from '../wire/params';
import type { Action, Call } from './action';
import { callsOf, type Plan } from './plan';
import { commandOf } from './script';

/** A connection, as far as it decides what can be sent. */
export type Target = Pick<Snapshot, 'release' | 'may'> & { writable: boolean };

const NEW_CRS = /ha=dynamic|ha-auto-rebalance/;

/** What came with which release. Proxmox answers a parameter from a later one with a 400. */
const FEATURES: { name: string; since: string; usedBy: (call: Call, cluster: ProxmoxCluster) => boolean }[] =
  [
    { name: 'HA rules', since: '9.0', usedBy: ({ on }) => on === 'rules' },
    { name: 'failback on a resource', since: '9.0', usedBy: ({ params }) => 'failback' in params },
    {
      name: 'the choice to keep a resource in its rules',
      since: '9.1',
      usedBy: ({ params }, { options }) => 'purge' in params && options.release === null,
    },
    {
      name: 'auto-rebalance on a resource',
      since: '9.2',
      usedBy: ({ params }) => 'auto-rebalance' in params,
    },
    {
      name: 'the dynamic scheduler or automatic rebalancing',
      since: '9.2',
      // Late updates of 9.1 have them too, which shows only where they are in use.
      usedBy: ({ params }, { options }) =>
        NEW_CRS.test(params.crs ?? '') && !NEW_CRS.test(optionParams(options).crs ?? ''),
    },
    {
      name: 'rules that avoid nodes',
      since: '9.2.6',
      usedBy: ({ params }) => params.type === 'node-affinity' && 'affinity' in params,
    },
  ];

/** Why nothing may be sent, if that is so. */
export function objectToPlans(
  plans: readonly Plan[],
  target: Target,
  cluster: ProxmoxCluster,
): Objection | undefined {
  const calls = callsOf(plans);
  const [objection] = [
    ...calls.flatMap((call) => notInRelease(call, target, cluster) ?? []),
    ...plans.flatMap(({ obstacles, actions }) => [...obstacles, ...actions.flatMap(commandOnly)]),
    ...calls.flatMap((call) => notAllowed(call, target) ?? []),
  ];
  return objection && { code: objection.code, message: objection.message };
}

/** What the plans' commands leave out, or the cluster would refuse. */
export function notesOn(plans: readonly Plan[], target: Target | null, cluster: ProxmoxCluster): string[] {
  const unknown = target ? callsOf(plans).flatMap((call) => notInRelease(call, target, cluster) ?? []) : [];
  return uniq([...plans.flatMap(({ obstacles }) => obstacles), ...unknown].map(({ message }) => message));
}

function commandOnly(action: Action): Objection[] {
  if (action.on !== 'shell') return [];
  const { summary, node = 'a node' } = action;
  return [
    {
      code: 'command-only',
      message: `${summary}: Berth does not send that. Run this on ${node}: ${commandOf(action)}`,
    },
  ];
}

function notInRelease(call: Call, { release }: Target, cluster: ProxmoxCluster): Objection | undefined {
  const objection = (cause: string): Objection => ({
    code: 'not-in-release',
    message: `${call.summary}: ${cause}.`,
  });
  const feature = FEATURES.find(
    ({ usedBy, since }) => usedBy(call, cluster) && isBefore(release.version, since),
  );
  if (feature)
    return objection(
      `Proxmox VE ${release.version} does not have ${feature.name}, which came with ${feature.since}`,
    );
  if (call.on === 'rules' && call.verb !== 'delete' && release.placesBy === 'unconverted-groups')
    return objection('Proxmox takes no rules until it has converted its groups');
  return undefined;
}

function notAllowed(call: Call, { writable, may }: Target): Objection | undefined {
  if (!writable) {
    const message =
      'The connection is read-only. Run the commands on a node, or have an administrator turn writing on.';
    return { code: 'read-only', message };
  }
  if (call.on === 'options' ? may.editOptions : may.editHa) return undefined;
  const privilege = call.on === 'options' ? 'Sys.Modify' : 'Sys.Console';
  return { code: 'missing-privileges', message: `${call.summary}: the token needs ${privilege} on /.` };
}
