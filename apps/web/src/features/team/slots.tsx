import type { ReactNode } from 'react';
import type { Tab } from '../../cluster';

export const TEAM_TABS: Tab[] = [];

/** Items of the user's menu. */
export const AccountMenuItems = (): ReactNode => null;
