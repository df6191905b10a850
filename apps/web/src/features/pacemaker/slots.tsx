import type { PacemakerCluster, PacemakerResource, PacemakerRule, Step, StepResult } from '@berth/model';
import type { ReactNode } from 'react';

/** An `EditorPanel`. Without `rule`, for a new one. */
export const PacemakerRuleEditor = (_props: { cluster: PacemakerCluster; rule?: PacemakerRule }): ReactNode =>
  null;

/** An `EditorPanel`. Without `resource`, for a new one. */
export const PacemakerResourceEditor = (_props: {
  cluster: PacemakerCluster;
  resource?: PacemakerResource;
}): ReactNode => null;

/** A rule in one plain sentence. */
export const pacemakerRuleSentence = (rule: PacemakerRule): string => rule.type;

/** One or more `Section`s of the settings page. */
export const PacemakerOptions = (_props: { cluster: PacemakerCluster }): ReactNode => null;

/** Below the moves of a step: its actions in order, and what a further run would still move. */
export const PacemakerActions = (_props: { result: StepResult }): ReactNode => null;

/** In the Apply dialog: the saved edits as commands. */
export const PacemakerCommands = (_props: { steps: Step[] }): ReactNode => null;
