import type { Rule } from '@berth/model';
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useDraftActions } from '../../cluster';
import { useDraft } from '../../draft';

export function BulkActions({ rules }: { rules: Rule[] }): ReactNode {
  const draft = useDraft();
  const { deleteRules } = useDraftActions();
  const switcher = (label: string, enabled: boolean): ReactNode => {
    const others = rules.filter((rule) => rule.enabled !== enabled);
    return (
      <Button
        variant="default"
        disabled={others.length === 0}
        onClick={() => draft.add(others.map((rule) => ({ op: 'put-rule', rule: { ...rule, enabled } })))}
      >
        {label}
      </Button>
    );
  };
  return (
    <>
      {switcher('Enable', true)}
      {switcher('Disable', false)}
      <Button variant="default" c="red" onClick={() => deleteRules(rules.map(({ id }) => id))}>
        Delete
      </Button>
    </>
  );
}
