import { sectionIdSchema, type Conflict, type ProxmoxCluster, type ProxmoxRule } from '@berth/model';
import { useSetState } from '@mantine/hooks';
import { mapValues, omit, union, without } from 'es-toolkit';
import { useEffect, type ReactNode } from 'react';
import { EditorPanel, ResourcePicker, usesGroups } from '../../cluster';
import { Notice, problemWith, Segments, SwitchField, TextField, useParam } from '../../ui';
import { ConflictNotices } from './conflict-notices';
import { NodePriorities } from './node-priorities';
import {
  changesFor,
  formOf,
  hasNodes,
  RULE_KINDS,
  ruleOf,
  suggestId,
  type RuleForm,
  type RuleKind,
} from './rule-form';
import { ruleSentence } from './sentence';

/** Conflicts that a change of nodes can solve. The others are about who the members are. */
const ABOUT_NODES = new Set<Conflict['code']>(['colocation-with-priorities', 'too-few-nodes-to-separate']);

export function RuleEditor({ cluster, rule }: { cluster: ProxmoxCluster; rule?: ProxmoxRule }): ReactNode {
  const [members] = useParam('members');
  const [typed, set] = useSetState<RuleForm>(rule ? formOf(rule) : blankForm(cluster));
  // "Add to a new rule" names them, also while this form is open.
  useEffect(() => {
    if (members) set(({ resources }) => ({ resources: union(resources, members.split(' ')) }));
  }, [members, set]);
  const form = { ...typed, id: typed.id || suggestId(typed, cluster) };

  const isTaken = !rule && cluster.rules.some(({ id }) => id === form.id);
  const idProblem = isTaken ? 'Another rule has this name.' : problemWith(sectionIdSchema, form.id);
  const isComplete = !idProblem && (hasNodes(form.kind) || form.resources.length > 1 || rule !== undefined);
  const edited = isComplete ? ruleOf(form) : undefined;
  const changes = edited ? changesFor(form, rule) : [];
  const unusable = usesGroups(cluster) ? without<RuleKind>(['location', 'avoid'], form.kind) : [];
  const conflictsBeside = (field: 'nodes' | 'resources'): ReactNode => {
    const fieldOf = ({ code }: Conflict): string =>
      hasNodes(form.kind) && ABOUT_NODES.has(code) ? 'nodes' : 'resources';
    return edited && <ConflictNotices id={form.id} only={(conflict) => fieldOf(conflict) === field} />;
  };

  return (
    <EditorPanel
      title={rule ? `Rule ${rule.id}` : 'New rule'}
      changes={changes}
      sentence={edited ? ruleSentence(edited, cluster) : whatIsMissing(form)}
      removal={rule && { label: 'Delete', run: ({ deleteRules }) => deleteRules([rule.id]) }}
    >
      {usesGroups(cluster) && (
        <Notice tone="neutral">
          Groups place this cluster’s resources, so location rules are not in force until use-location-rules
          is on.
        </Notice>
      )}
      <Segments
        label="Kind"
        value={form.kind}
        options={omit(
          mapValues(RULE_KINDS, ({ label }) => label),
          unusable,
        )}
        onChange={(kind) => set({ kind })}
      />
      <ResourcePicker
        label="Resources"
        cluster={cluster}
        value={form.resources}
        onChange={(resources) => set({ resources })}
      />
      {conflictsBeside('resources')}
      {hasNodes(form.kind) && (
        <>
          <NodePriorities
            label={form.kind === 'avoid' ? 'Nodes to avoid' : 'Nodes'}
            ranked={form.kind === 'location'}
            nodes={cluster.nodes}
            value={form.nodes}
            onChange={(nodes) => set({ nodes })}
          />
          {conflictsBeside('nodes')}
          <SwitchField
            label="Strict"
            description="Stay down rather than go against this rule."
            value={form.strict}
            onChange={(strict) => set({ strict })}
          />
        </>
      )}
      {!rule && (
        <TextField
          label="Name"
          placeholder={form.id}
          value={typed.id}
          error={idProblem}
          onChange={(id) => set({ id: id.trim() })}
        />
      )}
      <TextField label="Comment" value={form.comment} onChange={(comment) => set({ comment })} />
      <SwitchField label="Enabled" value={form.enabled} onChange={(enabled) => set({ enabled })} />
    </EditorPanel>
  );
}

function blankForm(cluster: ProxmoxCluster): RuleForm {
  const kind = usesGroups(cluster) ? 'separate' : 'location';
  return {
    id: '',
    kind,
    resources: [],
    nodes: {},
    strict: false,
    enabled: true,
    comment: '',
  };
}

function whatIsMissing({ kind, resources, nodes }: RuleForm): string {
  if (!hasNodes(kind) && resources.length < 2)
    return `Pick two or more resources to keep on ${kind === 'together' ? 'the same node' : 'different nodes'}.`;
  if (resources.length === 0) return 'Pick the resources that this rule places.';
  if (hasNodes(kind) && Object.keys(nodes).length === 0)
    return `Add the nodes that they should ${kind === 'avoid' ? 'keep off' : 'run on'}.`;
  return 'Give the rule a name of its own.';
}
