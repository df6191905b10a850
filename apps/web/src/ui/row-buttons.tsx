import { ActionIcon, Button } from '@mantine/core';
import { IconPlus, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';

export function AddButton({
  children,
  ...props
}: {
  children: string;
  onClick: () => void;
  'aria-label'?: string;
}): ReactNode {
  return (
    <Button
      variant="default"
      size="compact-xs"
      w="fit-content"
      leftSection={<IconPlus size={13} />}
      {...props}
    >
      {children}
    </Button>
  );
}

export function RemoveButton({ what, onClick }: { what: string; onClick: () => void }): ReactNode {
  return (
    <ActionIcon aria-label={`Remove ${what}`} onClick={onClick}>
      <IconX size={14} />
    </ActionIcon>
  );
}
