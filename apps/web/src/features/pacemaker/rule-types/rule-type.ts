import type { OrderAction, PacemakerCluster, PacemakerRule, Role } from '@berth/model';
import type { ReactNode } from 'react';

export interface RuleFieldsProps<Rule> {
  cluster: PacemakerCluster;
  /** As typed so far, which its schema may not take yet. */
  rule: Rule;
  set: (patch: Partial<Rule>) => void;
}

/** How a rule names its resources. */
export type Naming = 'plain' | 'sets' | 'pattern';

/** A resource in a rule. It has no id while it is still to be picked. */
export interface Member {
  id: string | undefined;
  role?: Role;
  action?: OrderAction;
}

/** What a rule keeps when the user changes its type or its naming. */
interface Carried<Rule> {
  common: Pick<PacemakerRule, 'id' | 'enabled' | 'comment' | 'sets'>;
  naming: Naming;
  /** Empty if they are in `sets`. */
  members: Member[];
  /** The rule so far, if it has this type already. */
  same: Rule | undefined;
  cluster: PacemakerCluster;
}

/** All that the dashboard knows about one type of constraint. */
export interface RuleType<Rule> {
  label: string;
  namings: Naming[];
  /** The fields of this type alone. The editor adds the sets, the name and the comment. */
  Fields: (props: RuleFieldsProps<Rule>) => ReactNode;
  /** The rule in plain words, without a capital or a full stop. */
  words: (rule: Rule) => string;
  /** Of a rule without sets. */
  members: (rule: Rule) => Member[];
  /** It may be incomplete. */
  from: (carried: Carried<Rule>) => Rule;
}
