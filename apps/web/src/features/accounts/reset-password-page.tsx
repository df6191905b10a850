import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useLocation } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { AuthPage } from '../../session';
import { Notice } from '../../ui';
import { NewPasswordField } from './fields';

export function ResetPasswordPage(): ReactNode {
  const token = useLocation({ select: ({ hash }) => hash });
  const reset = useMutation({
    mutationFn: (password: string) =>
      unwrap(api.POST('/api/auth/reset-password', { body: { token, password } })),
    // Somebody else may have been signed in here. Loading afresh leaves nothing of theirs.
    onSuccess: () => window.location.replace('/'),
  });
  return (
    <AuthPage
      title="Choose a password"
      description="This link works once, and signs you in to Berth."
      onSubmit={(field) => reset.mutate(field('password'))}
    >
      <NewPasswordField />
      {reset.error && <Notice tone="bad">{reset.error.message}</Notice>}
      <Button type="submit" loading={reset.isPending}>
        Set the password
      </Button>
    </AuthPage>
  );
}
