import { Button, PasswordInput, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useLocation, useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, unwrap } from '../api';
import { Notice } from '../ui';
import { AuthPage } from './auth-page';
import { setSession } from './session';

export function SetupPage(): ReactNode {
  const token = useLocation({ select: ({ hash }) => hash });
  const navigate = useNavigate();
  const setUp = useMutation({
    mutationFn: (user: { name: string; password: string }) =>
      unwrap(api.POST('/api/auth/setup', { body: { token, ...user } })),
    onSuccess: (session) => {
      setSession(session);
      return navigate({ to: '/', replace: true });
    },
  });
  return (
    <AuthPage
      title="Welcome to Berth"
      description="Create the first administrator. This link works once."
      onSubmit={(field) => setUp.mutate({ name: field('name').trim(), password: field('password') })}
    >
      <TextInput name="name" label="User name" defaultValue="admin" autoComplete="username" required />
      <PasswordInput
        name="password"
        label="Password"
        description="At least 12 characters."
        autoComplete="new-password"
        minLength={12}
        required
      />
      {setUp.error && <Notice tone="bad">{setUp.error.message}</Notice>}
      <Button type="submit" loading={setUp.isPending}>
        Create the administrator
      </Button>
    </AuthPage>
  );
}
