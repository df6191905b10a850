import type { Clause, PacemakerCluster } from '@berth/model';
import { Group, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { AddButton, ChoiceField, RemoveButton, TextField } from '../../ui';
import { BLANK_CONDITION, ConditionBuilder, type Vocabulary } from './condition-builder';
import { RoleField, ScoreField } from './fields';

export const BLANK_CLAUSE: Clause = { score: 100, when: BLANK_CONDITION };

function vocabularyOf({ nodes }: PacemakerCluster): Vocabulary {
  const values = new Map<string, string[]>();
  for (const { name, attributes, status } of nodes) {
    for (const [attribute, value] of Object.entries({
      ...attributes,
      ...status?.attributes,
      '#uname': name,
    })) {
      values.set(attribute, [...new Set(values.get(attribute)).add(value)]);
    }
  }
  return values;
}

interface ClausesProps {
  cluster: PacemakerCluster;
  clauses: Clause[];
  onChange: (clauses: Clause[]) => void;
}

export function ClausesField({ cluster, clauses, onChange }: ClausesProps): ReactNode {
  const vocabulary = vocabularyOf(cluster);
  return (
    <>
      {clauses.map((clause, index) => {
        const edit = (patch: Partial<Clause>): void => onChange(clauses.with(index, { ...clause, ...patch }));
        return (
          // A score field holds its own text while it is wrong, so the rows start afresh when one goes.
          <Stack key={`${index} of ${clauses.length}`} gap="xs">
            <Group justify="space-between">
              <Text fw={500}>On nodes where</Text>
              {clauses.length > 1 && (
                <RemoveButton
                  what={`condition ${index + 1}`}
                  onClick={() => onChange(clauses.toSpliced(index, 1))}
                />
              )}
            </Group>
            <ConditionBuilder
              value={clause.when}
              onChange={(when) => edit({ when })}
              vocabulary={vocabulary}
            />
            <SimpleGrid cols={2} spacing="xs">
              <ChoiceField
                label="Add"
                options={{ score: 'A fixed score', attribute: 'An attribute’s value' }}
                value={clause.score === undefined ? 'attribute' : 'score'}
                onChange={(form) =>
                  edit(
                    form === 'score'
                      ? { score: 100, scoreAttribute: undefined }
                      : { score: undefined, scoreAttribute: '' },
                  )
                }
              />
              {clause.score === undefined ? (
                <TextField
                  label="Score attribute"
                  value={clause.scoreAttribute ?? ''}
                  onChange={(scoreAttribute) => edit({ scoreAttribute })}
                />
              ) : (
                <ScoreField label="Score" value={clause.score} onChange={(score) => edit({ score })} />
              )}
              <RoleField label="Role" value={clause.role} onChange={(role) => edit({ role })} />
            </SimpleGrid>
          </Stack>
        );
      })}
      <AddButton onClick={() => onChange([...clauses, BLANK_CLAUSE])}>Another condition and score</AddButton>
    </>
  );
}
