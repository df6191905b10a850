import { notifications } from '@mantine/notifications';

export function notifyDone(message: string): void {
  notifications.show({ message, role: 'status' });
}

export function notifyFailure({ message }: Error): void {
  notifications.show({ title: 'That did not work', message, color: 'red', autoClose: 10_000 });
}
