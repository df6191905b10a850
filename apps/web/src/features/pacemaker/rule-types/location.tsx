import { INFINITY, type Role, type ScoredLocation } from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { conditionWords } from '../../../draft';
import { ChoiceField, Segments, TextField } from '../../../ui';
import { BLANK_CLAUSE, ClausesField } from '../clauses-field';
import { MemberField, RoleField, ScoreField } from '../fields';
import type { RuleFieldsProps, RuleType } from './rule-type';
import { inRole, setsWords, weight } from './words';

export const LOCATION: RuleType<ScoredLocation> = {
  label: 'Location',
  namings: ['plain', 'sets', 'pattern'],
  Fields: LocationFields,
  words: locationWords,
  members: ({ resource, role }) => [{ id: resource, role }],
  from: ({ common, naming, members: [member], same, cluster }) => ({
    ...(same ?? { node: cluster.nodes[0]?.name, score: 100 }),
    ...common,
    type: 'scored-location',
    resource: naming === 'plain' ? member?.id : undefined,
    // With conditions, each has a role of its own.
    role: same?.clauses ? undefined : member?.role,
    pattern: naming === 'pattern' ? '' : undefined,
  }),
};

function LocationFields({ cluster, rule, set }: RuleFieldsProps<ScoredLocation>): ReactNode {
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
        options={{ node: 'One node', clauses: 'By condition' }}
        onChange={(form) =>
          set(
            form === 'node'
              ? {
                  clauses: undefined,
                  node: nodes[0],
                  score: clauses?.[0]?.score ?? 100,
                  role: rule.sets ? undefined : clauses?.[0]?.role,
                }
              : {
                  clauses: [{ ...BLANK_CLAUSE, score: rule.score, role: rule.role }],
                  node: undefined,
                  score: undefined,
                  role: undefined,
                },
          )
        }
      />
      {clauses ? (
        <ClausesField cluster={cluster} clauses={clauses} onChange={(edited) => set({ clauses: edited })} />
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

function locationWords({ resource, pattern, sets, node, score, clauses, role }: ScoredLocation): string {
  const matching = pattern?.startsWith('!')
    ? `whatever does not match ${pattern.slice(1)}`
    : `whatever matches ${pattern}`;
  const subject = resource ?? (sets ? setsWords(sets) : matching);
  const scored = (where: string, value: number, as: Role | undefined): string => {
    const who = inRole(subject, as);
    if (value === -INFINITY) return `never run ${who} on ${where}`;
    if (value === INFINITY) return `pin ${who} to ${where}`;
    return `${value < 0 ? 'steer' : 'draw'} ${who} ${value < 0 ? 'away from' : 'to'} ${where}${weight(value)}`;
  };
  if (!clauses) return scored(node!, score!, role);
  return clauses
    .map(({ when, score: value, scoreAttribute, role: as }) => {
      const where = `nodes where ${conditionWords(when)}`;
      return value === undefined
        ? `score ${where} by their ${scoreAttribute}, for ${inRole(subject, as)}`
        : scored(where, value, as);
    })
    .join('; ');
}
