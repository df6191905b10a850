import type { Objection, ProxmoxCluster } from '@berth/model';
import { isBefore } from '../read/release';
import type { Survey } from '../read/survey';
import { optionParams } from '../wire/params';
import type { Call } from './action';

type Target = Pick<Survey, 'release' | 'may' | 'cluster'>;

const NEW_CRS = /ha=dynamic|ha-auto-rebalance/;

/** What came with which release. Proxmox answers a parameter from a later one with a 400. */
const FEATURES: { name: string; since: string; usedBy(call: Call, cluster: ProxmoxCluster): boolean }[] = [
  { name: 'HA rules', since: '9.0', usedBy: ({ on }) => on === 'rules' },
  { name: 'failback on a resource', since: '9.0', usedBy: ({ params }) => 'failback' in params },
  {
    name: 'the choice to keep a resource in its rules',
    since: '9.1',
    usedBy: ({ params }, { options }) => 'purge' in params && options.release === null,
  },
  { name: 'auto-rebalance on a resource', since: '9.2', usedBy: ({ params }) => 'auto-rebalance' in params },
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

/** Why this cluster would not take a call, as far as that is known before anything is sent. */
export function objectToCall(call: Call, { release, may, cluster }: Target): Objection | undefined {
  const objection = (code: string, cause: string): Objection => ({
    code,
    message: `${call.summary}: ${cause}.`,
  });
  const feature = FEATURES.find(
    (feature) => feature.usedBy(call, cluster) && isBefore(release.version, feature.since),
  );
  if (feature) {
    const cause = `Proxmox VE ${release.version} does not have ${feature.name}, which came with ${feature.since}`;
    return objection('not-in-release', cause);
  }
  if (call.on === 'rules' && call.verb !== 'delete' && release.placesBy === 'unconverted-groups') {
    return objection('not-in-release', 'Proxmox takes no rules until it has converted its groups');
  }
  if (call.on === 'options' ? may.editOptions : may.editHa) return undefined;
  const privilege = call.on === 'options' ? 'Sys.Modify' : 'Sys.Console';
  return objection('missing-privileges', `the token needs ${privilege} on /`);
}
