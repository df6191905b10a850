import type { Icon } from '@tabler/icons-react';
import type { ClusterView } from './view';

/** A page of a cluster, as the tabs and the search list it. */
export interface Tab {
  label: string;
  /** Its route's path below the cluster's. */
  path: string;
  icon: Icon;
  isShown?: (view: ClusterView) => boolean;
}
