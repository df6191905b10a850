import type { Objection, Step } from '@berth/model';
import type { ReactNode } from 'react';
import type { Tab } from '../../cluster';

/** A `WayIn` on the start page. It is outside `useCluster`. */
export const ConnectWayIn = (): ReactNode => null;

/** In the header: how old a connected cluster's data is. */
export const ConnectionBadge = (): ReactNode => null;

/** A `Section` of the settings page. */
export const ConnectionSettings = (): ReactNode => null;

/** In the Apply dialog of a Proxmox cluster: the saved edits as commands. */
export const ProxmoxCommands = (_props: { steps: Step[] }): ReactNode => null;

/** In the Apply dialog, below the error's message: what was applied before it failed, and the way back. */
export const ApplyFailureReport = (_props: { error: Error; onClose: () => void }): ReactNode => null;

/** On a connected cluster's row of the cluster list. That row is outside `useCluster`. */
export const ConnectionTag = (_props: { name: string }): ReactNode => null;

/** Above every page of a cluster, in a padded column that is hidden while empty. */
export const ConnectionNotices = (): ReactNode => null;

/** Why the live cluster would not take these steps. */
export const useLiveObjection = (_props: Step[]): Objection | undefined => undefined;

export const CONNECTION_TABS: Tab[] = [];
