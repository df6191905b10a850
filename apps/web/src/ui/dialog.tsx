import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './dialog.module.css';
import { Notice } from './notice';
import { useReturnFocus } from './use-return-focus';
import { useFormValidity, ValidityContext } from './validity';

interface FormDialogProps {
  title: string;
  submitLabel: string;
  /** Null where there is nothing to cancel. */
  cancelLabel?: string | null;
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
  const { cancelLabel = 'Cancel' } = props;
  const [isValid, reportInvalid] = useFormValidity();
  return (
    <Dialog title={title} onClose={onClose} size={size} holdsWork isBusy={status?.isPending}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!status?.isPending) onSubmit();
        }}
      >
        <Stack gap="sm">
          <ValidityContext value={reportInvalid}>{children}</ValidityContext>
          <DialogFooter notices={status?.error && <Notice tone="bad">{status.error.message}</Notice>}>
            {cancelLabel && (
              <Button variant="default" disabled={status?.isPending} onClick={onClose}>
                {cancelLabel}
              </Button>
            )}
            <Button
              type="submit"
              color={danger ? 'red' : undefined}
              loading={status?.isPending}
              disabled={disabled || !isValid}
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
  /** Closing it loses something, so a click outside does not. */
  holdsWork?: boolean;
  /** Its request is under way and cannot be taken back, so only its close button closes it. */
  isBusy?: boolean;
  children: ReactNode;
}

/** Render it only while it is open. Focus goes back to where it was afterwards. */
export function Dialog({ title, onClose, size = 480, holdsWork, isBusy, children }: DialogProps): ReactNode {
  useReturnFocus();
  return (
    <Modal.Root
      opened
      onClose={onClose}
      closeOnClickOutside={!holdsWork}
      closeOnEscape={!isBusy}
      xOffset={8}
      size={size}
      radius="lg"
      transitionProps={{ duration: 0 }}
    >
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
