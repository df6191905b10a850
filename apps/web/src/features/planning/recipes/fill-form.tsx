import { Checkbox, MultiSelect, NativeSelect, Select, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { uniq } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { selectorsOf } from '../../../cluster';
import { compareNaturally, Notice } from '../../../ui';
import { RecipeDialog, type Recipe, type RecipeFormProps } from './recipe-dialog';

type Fill = Extract<Recipe, { recipe: 'fill' }>;

const TARGETS = [
  { value: 'existing', label: 'An existing rule' },
  { value: 'separate', label: 'A new rule that keeps them apart' },
  { value: 'together', label: 'A new rule that keeps them together' },
  { value: 'location', label: 'A new rule that prefers some nodes' },
];

export function FillForm({ cluster, ...dialog }: RecipeFormProps): ReactNode {
  const sources = uniq(cluster.resources.flatMap(selectorsOf)).sort(compareNaturally);
  const [source, setSource] = useState<string | null>(null);
  const [target, setTarget] = useInputState('separate');
  const [rule, setRule] = useState<string | null>(null);
  const [name, setName] = useInputState('');
  const [nodes, setNodes] = useState<string[]>([]);
  const [replace, setReplace] = useInputState(false);

  const into = (): Pick<Fill, 'id' | 'create' | 'replace'> | undefined => {
    if (target === 'existing') return rule ? { id: rule, replace } : undefined;
    if (!name) return undefined;
    if (target === 'separate' || target === 'together')
      return { id: name, create: { type: 'colocation', affinity: target } };
    return nodes.length > 0 ? { id: name, create: { type: 'location', nodes } } : undefined;
  };
  const [, from, value] = /^(tag|pool):(.*)$/.exec(source ?? '') ?? [];
  const fields = into();
  const recipe: Fill | undefined =
    value && fields ? { recipe: 'fill', from: from as Fill['from'], value, ...fields } : undefined;

  return (
    <RecipeDialog {...dialog} recipe={recipe}>
      {sources.length === 0 && <Notice tone="info">No HA resource has a tag or a pool.</Notice>}
      <Select label="Every resource with" searchable data={sources} value={source} onChange={setSource} />
      <NativeSelect label="Goes into" data={TARGETS} value={target} onChange={setTarget} />
      {target === 'existing' ? (
        <>
          <Select
            label="Rule"
            searchable
            limit={100}
            data={cluster.rules.map(({ id }) => id)}
            value={rule}
            onChange={setRule}
          />
          <Checkbox label="Take out the members that do not match" checked={replace} onChange={setReplace} />
        </>
      ) : (
        <TextInput label="Name of the rule" value={name} onChange={setName} />
      )}
      {target === 'location' && (
        <MultiSelect
          label="Nodes"
          searchable
          data={cluster.nodes.map((node) => node.name)}
          value={nodes}
          onChange={setNodes}
        />
      )}
    </RecipeDialog>
  );
}
