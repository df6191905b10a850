import { isManualMove, pacemakerRuleSchema, type PacemakerCluster, type PacemakerRule } from '@berth/model';
import { mapValues, pick } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { EditorPanel } from '../../cluster';
import { freeName, Notice, Segments, SwitchField, TextField, useParam } from '../../ui';
import { newIdProblem, takenIds } from './ids';
import { blankFieldOf, blankRule, namingOf, reshape, usualId } from './rule-form';
import type { Naming } from './rule-types/rule-type';
import { pacemakerRuleSentence, RULE_TYPES, ruleType } from './rule-types/rule-types';
import { SetsField } from './sets-field';

const NAMINGS: Record<Naming, string> = { plain: 'By name', sets: 'Sets', pattern: 'By pattern' };

/** Without `rule`, for a new one. */
export function PacemakerRuleEditor({
  cluster,
  rule,
}: {
  cluster: PacemakerCluster;
  rule?: PacemakerRule;
}): ReactNode {
  const [members] = useParam('members');
  const [typed, setTyped] = useState(() => rule ?? blankRule(cluster, members?.split(' ') ?? []));
  // Every other shape is made from the one last edited, so that looking at one and going back loses nothing.
  const [lastEdited, setLastEdited] = useState(typed);
  const set = (patch: object): void => {
    setTyped({ ...typed, ...patch });
    setLastEdited({ ...typed, ...patch });
  };

  const id = typed.id || freeName(usualId(typed), takenIds(cluster));
  const idProblem = rule ? undefined : newIdProblem(cluster, id);
  const { data: edited, error } = pacemakerRuleSchema.safeParse({ ...typed, id });
  const blank = edited && blankFieldOf(edited);
  const isComplete = edited && !idProblem && !blank;
  const isChanged = JSON.stringify(edited) !== JSON.stringify(pacemakerRuleSchema.safeParse(rule).data);
  const naming = namingOf(typed);
  const { Fields, namings } = ruleType(typed.type);

  return (
    <EditorPanel
      title={rule ? `Rule ${rule.id}` : 'New rule'}
      changes={isComplete && isChanged ? [{ op: 'put-rule', rule: edited }] : []}
      sentence={
        isComplete ? pacemakerRuleSentence(edited) : whatIsMissing(blank ?? error?.issues[0]?.path[0])
      }
      removal={rule && { label: 'Delete', run: ({ deleteRules }) => deleteRules([rule.id]) }}
    >
      {rule && isManualMove(rule) && (
        <Notice tone="warn">A manual move or ban made this rule. It applies until it is deleted.</Notice>
      )}
      <Segments
        label="Kind"
        value={typed.type}
        options={mapValues(RULE_TYPES, ({ label }) => label)}
        onChange={(type) =>
          setTyped(reshape(lastEdited, type, naming === 'sets' ? naming : 'plain', cluster))
        }
      />
      <Segments
        label="Resources"
        value={naming}
        options={pick(NAMINGS, namings)}
        onChange={(chosen) => setTyped(reshape(lastEdited, typed.type, chosen, cluster))}
      />
      {typed.sets && (
        <SetsField
          cluster={cluster}
          type={typed.type}
          value={typed.sets}
          onChange={(sets) => set({ sets })}
        />
      )}
      <Fields cluster={cluster} rule={typed} set={set} />
      {!rule && (
        <TextField
          label="Name"
          placeholder={id}
          value={typed.id}
          error={idProblem}
          onChange={(text) => set({ id: text.trim() })}
        />
      )}
      <TextField
        label="Comment"
        value={typed.comment ?? ''}
        onChange={(comment) => set({ comment: comment || undefined })}
      />
      <SwitchField label="Enabled" value={typed.enabled} onChange={(enabled) => set({ enabled })} />
    </EditorPanel>
  );
}

function whatIsMissing(field: PropertyKey | undefined): string {
  if (field === 'clauses')
    return 'Complete each test: an attribute needs a name, a date must be a date, and a range reads like 9-16.';
  return field === 'ticket' ? 'Name the ticket.' : 'Pick what this rule applies to.';
}
