import type { OrderRule } from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { ChoiceField, SwitchField } from '../../../ui';
import { MemberField } from '../fields';
import { ACTIONS } from '../sets-field';
import type { RuleFieldsProps, RuleType } from './rule-type';
import { setsWords } from './words';

export const ORDER: RuleType<OrderRule> = {
  label: 'Order',
  namings: ['plain', 'sets'],
  Fields: OrderFields,
  words: orderWords,
  members: ({ first, second, firstAction, secondAction = firstAction }) => [
    { id: first, action: firstAction },
    { id: second, action: secondAction },
  ],
  from: ({ common, members: [first, second], same }) => ({
    ...common,
    type: 'order',
    first: first?.id,
    firstAction: first?.action,
    second: second?.id,
    // Left out, it would be the same as the first.
    secondAction: second?.action ?? (first?.action && 'start'),
    kind: same?.kind,
    symmetrical: same?.symmetrical,
  }),
};

function OrderFields({ cluster, rule, set }: RuleFieldsProps<OrderRule>): ReactNode {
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

const ENDINGS = { Mandatory: '', Optional: ', if both happen anyway', Serialize: ', never at the same time' };

function orderWords(rule: OrderRule): string {
  const { firstAction = 'start', secondAction = firstAction, kind = 'Mandatory' } = rule;
  const steps = rule.sets?.map(
    (set) => `${set.action ?? 'start'} ${setsWords([set])}${set.sequential === false ? '' : ' in turn'}`,
  ) ?? [`${firstAction} ${rule.first}`, `${secondAction} ${rule.second}`];
  return steps.join(', then ') + ENDINGS[kind];
}
