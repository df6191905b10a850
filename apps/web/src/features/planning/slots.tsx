import type { ReactNode } from 'react';
import type { Tab } from '../../cluster';

export const PLANNING_TABS: Tab[] = [];

/** Heads the board: does every resource survive any one failure? */
export const BoardVerdict = (): ReactNode => null;

/** The same in a few words, for a row of the cluster list. That row is outside `useCluster`. */
export const ListVerdict = (_props: { name: string; revision: number }): ReactNode => null;

/** In the tray: whether the edits that Apply would save make the cluster less resilient. */
export const ResilienceNotice = (): ReactNode => null;

/** Beside a list of resources in trouble, in the tray and on the board. */
export const RescueButton = (): ReactNode => null;

/** Beside "New rule". */
export const RuleRecipes = (): ReactNode => null;
