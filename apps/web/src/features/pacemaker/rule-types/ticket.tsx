import type { TicketRule } from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { ChoiceField, TextField } from '../../../ui';
import { MemberField, RoleField } from '../fields';
import type { RuleFieldsProps, RuleType } from './rule-type';
import { inRole, setsWords } from './words';

export const TICKET: RuleType<TicketRule> = {
  label: 'Ticket',
  namings: ['plain', 'sets'],
  Fields: TicketFields,
  words: ({ sets, resource, role, ticket }) =>
    `run ${sets ? setsWords(sets) : inRole(resource!, role)} only with the ticket ${ticket}`,
  members: ({ resource, role }) => [{ id: resource, role }],
  from: ({ common, members: [member], same }) => ({
    ...(same ?? { ticket: '' }),
    ...common,
    type: 'ticket',
    resource: member?.id,
    role: member?.role,
  }),
};

function TicketFields({ cluster, rule, set }: RuleFieldsProps<TicketRule>): ReactNode {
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
