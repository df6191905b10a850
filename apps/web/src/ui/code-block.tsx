import { ActionIcon } from '@mantine/core';
import { IconCopy } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './code-block.module.css';
import { copyText } from './transfer';

/** Commands or a file, with a button that copies them. `label` finishes "Copy …". */
export function CodeBlock({ code, label }: { code: string; label: string }): ReactNode {
  return (
    <div className={classes.block}>
      <pre>{code}</pre>
      <ActionIcon className={classes.copy} aria-label={`Copy ${label}`} onClick={() => void copyText(code)}>
        <IconCopy size={15} />
      </ActionIcon>
    </div>
  );
}
