import { Button, PasswordInput, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { Notice, notifyDone, Page } from '../../ui';
import { NewPasswordField } from './fields';

export function PasswordPage(): ReactNode {
  const navigate = useNavigate();
  const change = useMutation({
    mutationFn: (form: FormData) => {
      const body = { current: form.get('current') as string, password: form.get('password') as string };
      return unwrap(api.PUT('/api/auth/password', { body }));
    },
    onSuccess: () => {
      notifyDone('Your password is changed.');
      return navigate({ to: '/' });
    },
  });
  return (
    <Page title="Change password" description="This signs you out of every other browser." layout="narrow">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          change.mutate(new FormData(event.currentTarget));
        }}
      >
        <Stack gap="sm" maw={360}>
          <PasswordInput name="current" label="Current password" autoComplete="current-password" required />
          <NewPasswordField />
          {change.error && <Notice tone="bad">{change.error.message}</Notice>}
          <Button type="submit" loading={change.isPending}>
            Change the password
          </Button>
        </Stack>
      </form>
    </Page>
  );
}
