import type { Clause, PacemakerCluster, ScoredLocation } from '@berth/model';
import { Group, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { AddButton, ChoiceField, RemoveButton, Segments, TextField } from '../../ui';
import { BLANK_CONDITION, ConditionBuilder, type Vocabulary } from './condition-builder';
import { MemberField, RoleField, ScoreField } from './fields';
import type { RuleFieldsProps } from './rule-fields';

const BLANK_CLAUSE: Clause = { score: 100, when: BLANK_CONDITION };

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

export function LocationFields({ cluster, rule, set }: RuleFieldsProps<ScoredLocation>): ReactNode {
  const { clauses, pattern } = rule;
  const nodes = [...cluster.nodes.map(({ name }) => name), ...(rule.node === undefined ? [] : [rule.node])];
  return (
    <>
      {pattern !== undefined && (
        <TextField
          label="Pattern"
          description="A regular expression over ids. A leading ! inverts it."
          value={pattern}
          onChange={(text) => set({ pattern: text })}
        />
      )}
      {!rule.sets && pattern === undefined && (
        <MemberField
          label="Resource"
          cluster={cluster}
          value={rule.resource}
          onChange={(resource) => set({ resource })}
        />
      )}
      <Segments
        label="Where"
        value={clauses ? 'clauses' : 'node'}
        options={[
          { value: 'node', label: 'One node' },
          { value: 'clauses', label: 'By condition' },
        ]}
        onChange={(form) =>
          set(
            form === 'node'
              ? { clauses: undefined, node: nodes[0], score: 100 }
              : { clauses: [BLANK_CLAUSE], node: undefined, score: undefined, role: undefined },
          )
        }
      />
      {clauses ? (
        <Clauses cluster={cluster} clauses={clauses} onChange={(edited) => set({ clauses: edited })} />
      ) : (
        <SimpleGrid cols={2} spacing="xs">
          <ChoiceField
            label="Node"
            options={Object.fromEntries(nodes.map((name) => [name, name]))}
            value={rule.node ?? ''}
            onChange={(node) => set({ node })}
          />
          <ScoreField label="Score" value={rule.score ?? 0} onChange={(score) => set({ score })} />
          {!rule.sets && <RoleField label="Role" value={rule.role} onChange={(role) => set({ role })} />}
        </SimpleGrid>
      )}
      <ChoiceField
        label="Probe for it"
        options={{
          always: 'On every node',
          never: 'Not on these nodes',
          exclusive: 'Only on these nodes, and run only there',
        }}
        value={rule.discovery ?? 'always'}
        onChange={(discovery) => set({ discovery: discovery === 'always' ? undefined : discovery })}
      />
    </>
  );
}

interface ClausesProps {
  cluster: PacemakerCluster;
  clauses: Clause[];
  onChange: (clauses: Clause[]) => void;
}

function Clauses({ cluster, clauses, onChange }: ClausesProps): ReactNode {
  const vocabulary = vocabularyOf(cluster);
  return (
    <>
      {clauses.map((clause, index) => {
        const edit = (patch: Partial<Clause>): void => onChange(clauses.with(index, { ...clause, ...patch }));
        return (
          // A score field holds its own text, so the rows start afresh when one goes.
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
