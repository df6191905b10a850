import { listOf, PACEMAKER_SETTINGS, type PacemakerCluster, type PacemakerOptions } from '@berth/model';
import { Button, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { editParams } from '../../cluster';
import { useCanWrite } from '../../session';
import { ChoiceField, CountField, ParamLink, Section, Soft, useSetParams, useShowMore } from '../../ui';
import { SettingFields } from '../pacemaker/setting-fields';
import { OptionsSection } from './options-section';
import { useOptions } from './use-options';

export function PacemakerOptionSections({ cluster }: { cluster: PacemakerCluster }): ReactNode {
  const [options, set] = useOptions<PacemakerOptions>();

  const needed = cluster.rules.flatMap((rule) => (rule.type === 'ticket' ? rule.ticket : []));
  const states = new Map(Object.entries(options.tickets));
  const tickets = [...new Set([...states.keys(), ...needed])];

  return (
    <>
      <OptionsSection
        title="Cluster properties"
        description="Changes here join the draft, which shows what they would move."
      >
        <SettingFields
          settings={PACEMAKER_SETTINGS.properties}
          othersLabel="Other properties"
          values={options.properties}
          onChange={(properties) => set({ properties })}
        />
      </OptionsSection>
      <OptionsSection
        title="Resource defaults"
        description="They apply to every resource that does not set its own."
      >
        <SettingFields
          settings={PACEMAKER_SETTINGS.meta}
          othersLabel="Other defaults"
          values={options.resourceDefaults}
          onChange={(resourceDefaults) => set({ resourceDefaults })}
        />
      </OptionsSection>
      <TagsSection cluster={cluster} />
      <OptionsSection title="Quorum">
        <CountField
          label="Votes of the quorum device"
          description="0 if there is none."
          max={1000}
          value={options['quorum-device-votes']}
          onChange={(votes) => set({ 'quorum-device-votes': votes })}
        />
      </OptionsSection>
      {tickets.length > 0 && (
        <OptionsSection title="Tickets">
          <SimpleGrid cols={2} spacing="xs">
            {tickets.map((ticket) => (
              <ChoiceField
                key={ticket}
                label={ticket}
                options={{ granted: 'Granted', standby: 'In standby', revoked: 'Not granted' }}
                value={states.get(ticket) ?? 'revoked'}
                onChange={(state) => set({ tickets: { ...options.tickets, [ticket]: state } })}
              />
            ))}
          </SimpleGrid>
        </OptionsSection>
      )}
    </>
  );
}

function TagsSection({ cluster }: { cluster: PacemakerCluster }): ReactNode {
  const setParams = useSetParams();
  const [tags, more] = useShowMore(Object.entries(cluster.options.tags), 10);
  const add = useCanWrite() && (
    <Button variant="default" onClick={() => setParams(editParams('tag'))}>
      New tag
    </Button>
  );
  return (
    <Section
      title="Tags"
      description="A tag names several resources, so that one rule can apply to them all."
      actions={add}
    >
      {tags.map(([name, members]) => (
        <div key={name}>
          <ParamLink params={editParams('tag', name)}>{name}</ParamLink>: <Soft>{listOf(members, 8)}</Soft>
        </div>
      ))}
      {more}
    </Section>
  );
}
