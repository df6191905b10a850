import { PACEMAKER_SETTINGS, type PacemakerCluster } from '@berth/model';
import { Fieldset, SimpleGrid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useOptions } from '../../cluster';
import { useCanWrite } from '../../session';
import { CountField, Section } from '../../ui';
import { Choice } from './fields';
import { SettingFields } from './setting-fields';

export function PacemakerOptions({ cluster }: { cluster: PacemakerCluster }): ReactNode {
  const [options, set] = useOptions(cluster.options);
  const isReadOnly = !useCanWrite();
  const needed = cluster.rules.flatMap((rule) => (rule.type === 'ticket' ? rule.ticket : []));
  const states = new Map(Object.entries(options.tickets));
  const tickets = [...new Set([...states.keys(), ...needed])];
  const fields = (children: ReactNode): ReactNode => (
    <Fieldset variant="unstyled" disabled={isReadOnly}>
      <Stack maw={720}>{children}</Stack>
    </Fieldset>
  );

  return (
    <>
      <Section
        title="Cluster properties"
        description="Changes here join the draft, which shows what they would move."
      >
        {fields(
          <SettingFields
            settings={PACEMAKER_SETTINGS.properties}
            othersLabel="Other properties"
            values={options.properties}
            onChange={(properties) => set({ properties })}
          />,
        )}
      </Section>
      <Section
        title="Resource defaults"
        description="They apply to every resource that does not set its own."
      >
        {fields(
          <SettingFields
            settings={PACEMAKER_SETTINGS.meta}
            othersLabel="Other defaults"
            values={options.resourceDefaults}
            onChange={(resourceDefaults) => set({ resourceDefaults })}
          />,
        )}
      </Section>
      <Section title="Quorum">
        {fields(
          <CountField
            label="Votes of the quorum device"
            description="0 if there is none."
            max={1000}
            value={options['quorum-device-votes']}
            onChange={(votes) => set({ 'quorum-device-votes': votes })}
          />,
        )}
      </Section>
      {tickets.length > 0 && (
        <Section title="Tickets">
          {fields(
            <SimpleGrid cols={2} spacing="xs">
              {tickets.map((ticket) => (
                <Choice
                  key={ticket}
                  label={ticket}
                  options={{ granted: 'Granted', standby: 'In standby', revoked: 'Not granted' }}
                  value={states.get(ticket) ?? 'revoked'}
                  onChange={(state) => set({ tickets: { ...options.tickets, [ticket]: state } })}
                />
              ))}
            </SimpleGrid>,
          )}
        </Section>
      )}
    </>
  );
}
