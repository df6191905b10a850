import type { ClusterSummary } from '@berth/model';
import { IconChevronRight } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { MANAGER_NAMES } from '../../cluster';
import { countOf, Tag, TONE_ICONS, type Tone } from '../../ui';
import { ConnectionTag } from '../connection/freshness';
import { ListVerdict } from '../planning/resilience/verdicts';
import classes from './cluster-list.module.css';

export function ClusterList({ clusters }: { clusters: readonly ClusterSummary[] }): ReactNode {
  return (
    <ul className={classes.list} aria-label="Clusters">
      {clusters.map((cluster) => (
        <li key={cluster.name} className={classes.row}>
          <div className={classes.about}>
            <Link className={classes.name} to="/clusters/$name" params={{ name: cluster.name }}>
              {cluster.name}
            </Link>
            {sizeOf(cluster)}
          </div>
          {cluster.connected && <ConnectionTag name={cluster.name} />}
          {faultsOf(cluster).map(([tone, label]) => (
            <Tag key={label} tone={tone} icon={TONE_ICONS[tone]} label={label} />
          ))}
          {cluster.counts.nodes > 0 && <ListVerdict name={cluster.name} revision={cluster.revision} />}
          <IconChevronRight size={16} aria-hidden />
        </li>
      ))}
    </ul>
  );
}

function sizeOf({ manager, counts: { nodes, resources, rules, groups } }: ClusterSummary): string {
  const parts = [MANAGER_NAMES[manager], countOf(nodes, 'node'), countOf(resources, 'resource')];
  if (rules > 0 || groups === 0) parts.push(countOf(rules, 'rule'));
  if (groups > 0) parts.push(countOf(groups, 'group'));
  return parts.join(' · ');
}

/** What is amiss right now. Only the verdict beside it may say that all is well. */
function faultsOf({ quorate, counts }: ClusterSummary): [Tone, string][] {
  const { nodes, onlineNodes, troubles, droppedRules, unsupported } = counts;
  if (nodes === 0) return [];
  const faults: [Tone, string][] = [];
  if (!quorate) faults.push(['bad', 'No quorum']);
  if (troubles > 0) faults.push(['bad', `${troubles} in trouble`]);
  if (droppedRules > 0) faults.push(['bad', countOf(droppedRules, 'dropped rule')]);
  if (onlineNodes < nodes) faults.push(['warn', `${onlineNodes} of ${nodes} nodes online`]);
  if (unsupported > 0) faults.push(['warn', 'Partly modelled']);
  return faults;
}
