import { Button, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, unwrap } from '../api';
import { Notice } from '../ui';
import { AuthPage } from './auth-page';
import { setSession } from './session';

export function SignInPage({ setupNeeded }: { setupNeeded: boolean }): ReactNode {
  const signIn = useMutation({
    mutationFn: (body: { name: string; password: string }) => unwrap(api.POST('/api/auth/session', { body })),
    onSuccess: setSession,
  });
  return (
    <AuthPage
      title="Sign in to Berth"
      description="See where every service will run, before it moves."
      onSubmit={(field) => signIn.mutate({ name: field('name').trim(), password: field('password') })}
    >
      {setupNeeded ? (
        <Notice tone="info" title="No account yet">
          Open the set-up link that the server printed when it started.
        </Notice>
      ) : (
        <>
          <TextInput name="name" label="User name" autoComplete="username" required />
          <TextInput
            name="password"
            type="password"
            label="Password"
            autoComplete="current-password"
            required
          />
          {signIn.error && <Notice tone="bad">{signIn.error.message}</Notice>}
          <Button type="submit" loading={signIn.isPending}>
            Sign in
          </Button>
        </>
      )}
    </AuthPage>
  );
}
