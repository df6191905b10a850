import { Button, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { CodeBlock, Dialog } from '../../ui';

interface SecretDialogProps {
  title: string;
  secret: string;
  /** Finishes "Copy …". */
  label: string;
  onClose: () => void;
  children: ReactNode;
}

/** Shows what Berth cannot show a second time. */
export function SecretDialog({ title, secret, label, onClose, children }: SecretDialogProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose} size={680} holdsWork>
      <Stack gap="sm">
        <Text>{children}</Text>
        <CodeBlock code={secret} label={label} />
        <Button ml="auto" onClick={onClose}>
          Done
        </Button>
      </Stack>
    </Dialog>
  );
}
