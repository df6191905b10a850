import type { ProxmoxCluster } from '@berth/model';
import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useDraft } from '../../../draft';
import { countOf, FormDialog, Notice } from '../../../ui';
import type { QuestionOf } from '../ask';
import { useAnswer } from '../use-answer';

export type Recipe = QuestionOf<'recipes'>['recipe'];

export interface RecipeFormProps {
  title: string;
  cluster: ProxmoxCluster;
  onClose: () => void;
}

interface RecipeDialogProps extends Omit<RecipeFormProps, 'cluster'> {
  /** Undefined until the form is filled in. */
  recipe: Recipe | undefined;
  children: ReactNode;
}

/** A recipe's form, with the rules that it comes to as the user types. */
export function RecipeDialog({ title, recipe, onClose, children }: RecipeDialogProps): ReactNode {
  const draft = useDraft();
  const typed = JSON.stringify(recipe ?? null);
  const [asked] = useDebouncedValue(typed, 150);
  const settled = JSON.parse(asked) as Recipe | null;
  const { answer, isStale, error } = useAnswer('recipes', settled ? { recipe: settled } : undefined);
  const submit = (): void => {
    draft.addSteps(answer!.steps);
    onClose();
  };
  const isReady = answer && !isStale && asked === typed && !answer.objection;
  return (
    <FormDialog
      title={title}
      submitLabel="Add to draft"
      size={560}
      disabled={!isReady}
      onSubmit={submit}
      onClose={onClose}
    >
      {children}
      {error && <Notice tone="bad">{error.message}</Notice>}
      {answer?.objection && <Notice tone="bad">{answer.objection.message}</Notice>}
      {answer && !answer.objection && (
        <Notice tone="info">
          {[...answer.instructions, ...answer.notes].join(' ')}{' '}
          {answer.moves.length > 0 ? `It causes ${countOf(answer.moves.length, 'move')}.` : 'Nothing moves.'}
        </Notice>
      )}
    </FormDialog>
  );
}
