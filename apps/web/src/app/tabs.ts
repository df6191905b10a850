import { itemsOf } from '@berth/model';
import {
  IconBulb,
  IconFolders,
  IconGridDots,
  IconHistory,
  IconLayoutBoard,
  IconRoute,
  IconServer2,
  IconSettings,
  IconShieldCheck,
  IconStack2,
  IconTool,
  type Icon,
} from '@tabler/icons-react';
import { usesGroups, type ClusterView } from '../cluster';

/** A page of a cluster, as the tabs and the search list it. */
export interface Tab {
  label: string;
  /** Its route's path below the cluster's. */
  path: string;
  icon: Icon;
  isShown?: (view: ClusterView) => boolean;
}

const hasGroups = ({ after: { cluster } }: ClusterView): boolean =>
  usesGroups(cluster) || itemsOf(cluster, 'groups').length > 0;

const SECTIONS: Tab[][] = [
  [
    { label: 'Board', path: '', icon: IconLayoutBoard },
    { label: 'Rules', path: 'rules', icon: IconRoute },
    { label: 'Groups', path: 'groups', icon: IconFolders, isShown: hasGroups },
    { label: 'Resources', path: 'resources', icon: IconStack2 },
    { label: 'Scores', path: 'scores', icon: IconGridDots },
  ],
  [
    { label: 'Resilience', path: 'resilience', icon: IconShieldCheck },
    { label: 'Maintenance', path: 'maintenance', icon: IconTool },
    { label: 'Advice', path: 'advice', icon: IconBulb },
    { label: 'Standby', path: 'standby', icon: IconServer2 },
  ],
  [
    { label: 'History', path: 'history', icon: IconHistory },
    { label: 'Settings', path: 'settings', icon: IconSettings },
  ],
];

/** The tabs that suit a cluster, in their sections. */
export function tabsOf(view: ClusterView): Tab[][] {
  return SECTIONS.map((tabs) => tabs.filter(({ isShown }) => isShown?.(view) ?? true));
}

export function pathOf(cluster: string, { path }: Tab): string {
  return `/clusters/${cluster}${path && `/${path}`}`;
}
