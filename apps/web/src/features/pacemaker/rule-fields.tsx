import type { OrderRule, PacemakerCluster, ScoredColocation, TicketRule } from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { ChoiceField, SwitchField, TextField } from '../../ui';
import { MemberField, RoleField, ScoreField } from './fields';
import { ACTIONS } from './sets-field';

export interface RuleFieldsProps<Rule> {
  cluster: PacemakerCluster;
  /** As typed so far, which its schema may not take yet. */
  rule: Rule;
  set: (patch: Partial<Rule>) => void;
}

export function ColocationFields({ cluster, rule, set }: RuleFieldsProps<ScoredColocation>): ReactNode {
  return (
    <>
      <SimpleGrid cols={2} spacing="xs">
        {!rule.sets && (
          <>
            <MemberField
              label="Follower"
              cluster={cluster}
              value={rule.resource}
              onChange={(resource) => set({ resource })}
            />
            <RoleField label="Follower’s role" value={rule.role} onChange={(role) => set({ role })} />
            <MemberField
              label="Leader"
              cluster={cluster}
              value={rule.with}
              onChange={(leader) => set({ with: leader })}
            />
            <RoleField
              label="Leader’s role"
              value={rule.withRole}
              onChange={(withRole) => set({ withRole })}
            />
            <TextField
              label="Same node attribute"
              placeholder="#uname"
              value={rule.nodeAttribute ?? ''}
              onChange={(name) => set({ nodeAttribute: name.trim() || undefined })}
            />
          </>
        )}
        <ScoreField label="Score" value={rule.score} onChange={(score) => set({ score })} />
      </SimpleGrid>
      <ChoiceField
        label="The follower’s wishes move a running leader"
        options={{ usual: 'If the follower is critical', true: 'Yes', false: 'No' }}
        value={rule.influence === undefined ? 'usual' : rule.influence ? 'true' : 'false'}
        onChange={(choice) => set({ influence: choice === 'usual' ? undefined : choice === 'true' })}
      />
    </>
  );
}

export function OrderFields({ cluster, rule, set }: RuleFieldsProps<OrderRule>): ReactNode {
  const { firstAction = 'start', secondAction = firstAction } = rule;
  return (
    <>
      {!rule.sets && (
        <SimpleGrid cols={2} spacing="xs">
          <ChoiceField
            label="First action"
            options={ACTIONS}
            value={firstAction}
            onChange={(action) => set({ firstAction: action, secondAction })}
          />
          <MemberField
            label="First resource"
            cluster={cluster}
            value={rule.first}
            onChange={(first) => set({ first })}
          />
          <ChoiceField
            label="Second action"
            options={ACTIONS}
            value={secondAction}
            onChange={(action) => set({ secondAction: action })}
          />
          <MemberField
            label="Second resource"
            cluster={cluster}
            value={rule.second}
            onChange={(second) => set({ second })}
          />
        </SimpleGrid>
      )}
      <ChoiceField
        label="Strength"
        options={{
          Mandatory: 'The second needs the first',
          Optional: 'Only if both happen anyway',
          Serialize: 'Never at the same time',
        }}
        value={rule.kind ?? 'Mandatory'}
        onChange={(kind) => set({ kind })}
      />
      <SwitchField
        label="Undo them in reverse"
        value={rule.symmetrical ?? rule.kind !== 'Serialize'}
        onChange={(symmetrical) => set({ symmetrical })}
      />
    </>
  );
}

export function TicketFields({ cluster, rule, set }: RuleFieldsProps<TicketRule>): ReactNode {
  return (
    <SimpleGrid cols={2} spacing="xs">
      {!rule.sets && (
        <>
          <MemberField
            label="Resource"
            cluster={cluster}
            value={rule.resource}
            onChange={(resource) => set({ resource })}
          />
          <RoleField label="Role" value={rule.role} onChange={(role) => set({ role })} />
        </>
      )}
      <TextField label="Ticket" value={rule.ticket} onChange={(ticket) => set({ ticket: ticket.trim() })} />
      <ChoiceField
        label="Without it"
        options={{ stop: 'Stop', demote: 'Demote', freeze: 'Freeze', fence: 'Fence the node' }}
        value={rule.lossPolicy ?? (rule.role === 'Promoted' ? 'demote' : 'stop')}
        onChange={(lossPolicy) => set({ lossPolicy })}
      />
    </SimpleGrid>
  );
}
