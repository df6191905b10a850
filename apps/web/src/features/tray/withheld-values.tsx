import type { Change } from '@berth/model';
import { Button, PasswordInput, Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { changesOf, describeChange, useDraft, withheldIn, withValues } from '../../draft';
import { Notice } from '../../ui';

/** Asks for the secrets that a shared link left out. The server previews nothing until they are there. */
export function WithheldValues(): ReactNode {
  const changes = changesOf(useCluster().steps).filter((change) => withheldIn(change).length > 0);
  return changes.map((change, index) => <ValuesForm key={`${index} of ${changes.length}`} change={change} />);
}

function ValuesForm({ change }: { change: Change }): ReactNode {
  const { manager } = useCluster();
  const draft = useDraft();
  const [values, setValues] = useState(new Map<string, string>());
  return (
    <Notice tone="warn" title="A link holds no secrets">
      “{describeChange(change, manager)}” needs these typed again.
      <form
        onSubmit={(event) => {
          event.preventDefault();
          draft.rewrite(change, (original) => withValues(original, values));
        }}
      >
        <Stack gap={6} mt={6}>
          {withheldIn(change).map((name) => (
            <PasswordInput
              key={name}
              required
              label={name}
              autoComplete="off"
              onChange={({ currentTarget }) => setValues(new Map(values).set(name, currentTarget.value))}
            />
          ))}
          <Button type="submit" variant="default" size="compact-xs" w="fit-content">
            Fill in
          </Button>
        </Stack>
      </form>
    </Notice>
  );
}
