import { SimpleGrid, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { ResourcePicker } from '../../../cluster';
import { CountField } from '../../../ui';
import { RecipeDialog, type Recipe, type RecipeFormProps } from './recipe-dialog';

export function SpreadForm({ cluster, ...dialog }: RecipeFormProps): ReactNode {
  const nodes = cluster.nodes.length;
  const [id, setId] = useInputState('spread');
  const [resources, setResources] = useState<string[]>([]);
  const [over, setOver] = useState(Math.max(2, nodes - 1));
  const isFilled = id && resources.length > 1 && over >= 2;
  const recipe: Recipe | undefined = isFilled ? { recipe: 'spread', id, resources, over } : undefined;
  return (
    <RecipeDialog {...dialog} recipe={recipe}>
      <ResourcePicker label="Resources" cluster={cluster} value={resources} onChange={setResources} />
      <SimpleGrid cols={2} spacing="xs">
        <CountField label="Over how many nodes" min={2} max={nodes} value={over} onChange={setOver} />
        <TextInput label="Name the rules after" value={id} onChange={setId} />
      </SimpleGrid>
    </RecipeDialog>
  );
}

export function KeepApartForm({ cluster, ...dialog }: RecipeFormProps): ReactNode {
  const [id, setId] = useInputState('apart');
  const [first, setFirst] = useState<string[]>([]);
  const [second, setSecond] = useState<string[]>([]);
  const isFilled = id && first.length > 0 && second.length > 0;
  return (
    <RecipeDialog {...dialog} recipe={isFilled ? { recipe: 'keep-apart', id, first, second } : undefined}>
      <ResourcePicker label="Keep these" cluster={cluster} value={first} onChange={setFirst} />
      <ResourcePicker label="Away from these" cluster={cluster} value={second} onChange={setSecond} />
      <TextInput label="Name the rules after" value={id} onChange={setId} />
    </RecipeDialog>
  );
}
