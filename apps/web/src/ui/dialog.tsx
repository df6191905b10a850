import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './dialog.module.css';
import { Notice } from './notice';
import { useReturnFocus } from './use-return-focus';

interface FormDialogProps {
  title: string;
  submitLabel: string;
  onSubmit: () => void;
  onClose: () => void;
  /** The mutation that submitting starts, for its progress and its error. */
  status?: { isPending: boolean; error: Error | null };
  disabled?: boolean;
  danger?: boolean;
  size?: number;
  children: ReactNode;
}

/** A dialog with one main action. Render it only while it is open. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, submitLabel, onSubmit, onClose, status, disabled, danger, size, children } = props;
  return (
    <Dialog title={title} onClose={onClose} size={size}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <Stack gap="sm">
          {children}
          <DialogFooter notices={status?.error && <Notice tone="bad">{status.error.message}</Notice>}>
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={danger ? 'red' : undefined}
              loading={status?.isPending}
              disabled={disabled}
            >
              {submitLabel}
            </Button>
          </DialogFooter>
        </Stack>
      </form>
    </Dialog>
  );
}

/** A dialog's buttons, and above them whatever stands in their way. */
export function DialogFooter({ notices, children }: { notices?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className={classes.footer}>
      {notices}
      <Group justify="end" gap="xs">
        {children}
      </Group>
    </div>
  );
}

interface DialogProps {
  title: ReactNode;
  onClose: () => void;
  size?: number;
  children: ReactNode;
}

/** Render it only while it is open. Focus goes back to where it was afterwards. */
export function Dialog({ title, onClose, size = 480, children }: DialogProps): ReactNode {
  useReturnFocus();
  return (
    <Modal.Root opened onClose={onClose} size={size} radius="lg" transitionProps={{ duration: 0 }}>
      <Modal.Overlay backgroundOpacity={0.4} />
      <Modal.Content>
        <Modal.Header role="none">
          <Modal.Title>{title}</Modal.Title>
          <Modal.CloseButton aria-label="Close" />
        </Modal.Header>
        <Modal.Body>
          {children}
          {/* Last, so that a field with data-autofocus comes first. Without one, the close button would get the focus. */}
          <span data-autofocus tabIndex={-1} className={classes.focusRest} />
        </Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}
