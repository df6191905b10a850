import type { PacemakerCluster, PacemakerRule, ResourceSet } from '@berth/model';
import { Fieldset, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { ResourcePicker } from '../../cluster';
import { AddButton, ChoiceField, RemoveButton, SwitchField } from '../../ui';
import { RoleField } from './fields';

export const ACTIONS = { start: 'Start', promote: 'Promote', stop: 'Stop', demote: 'Demote' };

interface SetsFieldProps {
  cluster: PacemakerCluster;
  type: PacemakerRule['type'];
  value: ResourceSet[];
  onChange: (sets: ResourceSet[]) => void;
}

export function SetsField({ cluster, type, value: sets, onChange }: SetsFieldProps): ReactNode {
  const hasSequence = type === 'order' || type === 'scored-colocation';
  return (
    <Stack gap={6}>
      {sets.map((set, index) => {
        const edit = (patch: Partial<ResourceSet>): void => onChange(sets.with(index, { ...set, ...patch }));
        return (
          <Group key={index} gap={4} wrap="nowrap" align="start">
            <Fieldset flex={1} miw={0} p="xs">
              <Stack gap="xs">
                <ResourcePicker
                  label={`Set ${index + 1}`}
                  cluster={cluster}
                  value={set.resources}
                  onChange={(resources) => edit({ resources })}
                />
                {type === 'order' ? (
                  <ChoiceField
                    label="Action"
                    options={ACTIONS}
                    value={set.action ?? 'start'}
                    onChange={(action) => edit({ action })}
                  />
                ) : (
                  <RoleField label="Role" value={set.role} onChange={(role) => edit({ role })} />
                )}
                {hasSequence && (
                  <SwitchField
                    label="Each depends on the one before"
                    value={set.sequential ?? true}
                    onChange={(sequential) => edit({ sequential })}
                  />
                )}
                {type === 'order' && index < sets.length - 1 && (
                  <SwitchField
                    label="The next set needs all of these"
                    value={set.requireAll ?? true}
                    onChange={(requireAll) => edit({ requireAll })}
                  />
                )}
              </Stack>
            </Fieldset>
            {sets.length > 1 && (
              <RemoveButton what={`set ${index + 1}`} onClick={() => onChange(sets.toSpliced(index, 1))} />
            )}
          </Group>
        );
      })}
      <AddButton onClick={() => onChange([...sets, { resources: [] }])}>Set</AddButton>
    </Stack>
  );
}
