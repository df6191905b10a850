import {
  IconFolders,
  IconGridDots,
  IconLayoutBoard,
  IconRoute,
  IconSettings,
  IconStack2,
} from '@tabler/icons-react';
import { usesGroups, type ClusterView, type Tab } from '../cluster';
import { PLANNING_TABS } from '../features/planning/slots';
import { TEAM_TABS } from '../features/team/slots';

const hasGroups = ({ after: { cluster } }: ClusterView): boolean =>
  usesGroups(cluster) || (cluster.manager === 'proxmox' && cluster.groups.length > 0);

const SECTIONS: Tab[][] = [
  [
    { label: 'Board', path: '', icon: IconLayoutBoard },
    { label: 'Rules', path: 'rules', icon: IconRoute },
    { label: 'Groups', path: 'groups', icon: IconFolders, isShown: hasGroups },
    { label: 'Resources', path: 'resources', icon: IconStack2 },
    { label: 'Scores', path: 'scores', icon: IconGridDots },
  ],
  PLANNING_TABS,
  [...TEAM_TABS, { label: 'Settings', path: 'settings', icon: IconSettings }],
];

/** The tabs that suit a cluster, in their sections. */
export function tabsOf(view: ClusterView): Tab[][] {
  return SECTIONS.map((tabs) => tabs.filter(({ isShown }) => isShown?.(view) ?? true)).filter(
    (tabs) => tabs.length > 0,
  );
}

export function pathOf(cluster: string, { path }: Tab): string {
  return `/clusters/${cluster}${path && `/${path}`}`;
}
