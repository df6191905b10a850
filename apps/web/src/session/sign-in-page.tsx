import { Button, Divider, TextInput } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, unwrap } from '../api';
import { Notice } from '../ui';
import { AuthPage } from './auth-page';
import { sessionQuery, setSession } from './session';

export function SignInPage({ setupNeeded }: { setupNeeded: boolean }): ReactNode {
  const signIn = useMutation({
    mutationFn: (body: { name: string; password: string }) => unwrap(api.POST('/api/auth/session', { body })),
    onSuccess: setSession,
  });
  const hasSingleSignOn = useQuery(sessionQuery).data?.singleSignOn;
  return (
    <AuthPage
      title="Sign in to Berth"
      description="See where every service will run, before it moves."
      onSubmit={(field) => signIn.mutate({ name: field('name').trim(), password: field('password') })}
    >
      {hasSingleSignOn && (
        <>
          <SingleSignOn />
          <Divider label="or with a local account" />
        </>
      )}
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
          <Button type="submit" variant={hasSingleSignOn ? 'default' : undefined} loading={signIn.isPending}>
            Sign in
          </Button>
        </>
      )}
    </AuthPage>
  );
}

/** By the word that the server puts into the address when it sends the browser back. */
const FAILURES = new Map([
  ['provider-down', 'The sign-on provider does not answer. Try again, or use a local account.'],
  ['expired', 'The sign-in took too long, or began at another address of Berth. Try again.'],
  ['refused', "The provider did not sign you in. Berth's log has the cause."],
  ['no-group', 'None of your groups has a role in Berth. Ask an administrator.'],
  [
    'bad-name',
    'Your user name at the provider has characters that Berth does not take. Ask an administrator.',
  ],
  ['name-taken', 'Another account in Berth has your user name. Ask an administrator to remove it.'],
]);

function SingleSignOn(): ReactNode {
  const { pathname, search, hash } = window.location;
  const failure = FAILURES.get(new URLSearchParams(search).get('sso') ?? '');
  const page = failure ? '/' : pathname + search + hash;
  return (
    <>
      {failure && <Notice tone="bad">{failure}</Notice>}
      <Button component="a" href={`/api/auth/sso?${new URLSearchParams({ page }).toString()}`}>
        Sign in with single sign-on
      </Button>
    </>
  );
}
