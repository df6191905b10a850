import { isSuspended, type ProxmoxCluster } from '@berth/model';
import { Select } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useDraft } from '../../draft';
import { countOf, FormDialog } from '../../ui';
import { ruleSentence } from '../rules/sentence';

interface AddToRuleProps {
  cluster: ProxmoxCluster;
  ids: string[];
  onClose: () => void;
}

export function AddToRuleDialog({ cluster, ids, onClose }: AddToRuleProps): ReactNode {
  const draft = useDraft();
  const [chosen, setChosen] = useState<string | null>(null);
  const rule = cluster.rules.find(({ id }) => id === chosen);
  return (
    <FormDialog
      title={`Add ${countOf(ids.length, 'resource')} to a rule`}
      submitLabel="Add to draft"
      disabled={!rule}
      onSubmit={() => {
        draft.add(ids.map((resource) => ({ op: 'add-rule-member', id: rule!.id, resource })));
        onClose();
      }}
      onClose={onClose}
    >
      <Select
        data-autofocus
        label="Rule"
        description={rule && ruleSentence(rule, cluster)}
        searchable
        limit={50}
        nothingFoundMessage="No such rule"
        data={cluster.rules.filter((one) => !isSuspended(one, cluster)).map(({ id }) => id)}
        value={chosen}
        onChange={setChosen}
      />
    </FormDialog>
  );
}
