import { INFINITY, type ScoredColocation } from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { ChoiceField, TextField } from '../../../ui';
import { MemberField, RoleField, ScoreField } from '../fields';
import type { RuleFieldsProps, RuleType } from './rule-type';
import { inRole, setsWords, weight } from './words';

export const COLOCATION: RuleType<ScoredColocation> = {
  label: 'Colocation',
  namings: ['plain', 'sets'],
  Fields: ColocationFields,
  words: colocationWords,
  members: (rule) => [
    { id: rule.resource, role: rule.role },
    { id: rule.with, role: rule.withRole },
  ],
  from: ({ common, members: [follower, leader], same }) => ({
    ...common,
    type: 'scored-colocation',
    resource: follower?.id,
    role: follower?.role,
    with: leader?.id,
    withRole: leader?.role,
    score: same?.score ?? INFINITY,
    influence: same?.influence,
  }),
};

function ColocationFields({ cluster, rule, set }: RuleFieldsProps<ScoredColocation>): ReactNode {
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

function colocationWords(rule: ScoredColocation): string {
  const { score, sets, nodeAttribute } = rule;
  if (score === 0) return 'with a score of 0, this does nothing';
  const verb = Math.abs(score) === INFINITY ? 'keep' : 'prefer';
  const who = sets
    ? `${setsWords(sets)} ${score > 0 ? 'together' : 'apart'}`
    : `${inRole(rule.resource!, rule.role)} ${score > 0 ? 'with' : 'away from'} ${inRole(rule.with!, rule.withRole)}`;
  return `${verb} ${who}${nodeAttribute ? `, by ${nodeAttribute}` : ''}${weight(score)}${influenceWords(rule)}`;
}

function influenceWords({
  influence,
  resource = 'a follower',
  with: leader = 'its leader',
}: ScoredColocation): string {
  if (influence === undefined) return '';
  return `; ${resource} ${influence ? 'can' : 'never'} move${influence ? '' : 's'} ${leader} once that runs`;
}
