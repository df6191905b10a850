import { PasswordInput, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { CodeBlock, FormDialog } from '../../ui';
import classes from './connection.module.css';
import type { Connection, Trust } from './queries';
import { TrustFields, trustOf, type TrustChoice } from './trust-fields';

export interface Access {
  addresses: string[];
  trust: Trust;
  token: { id: string; secret: string };
}

interface AccessDialogProps {
  title: string;
  submitLabel: string;
  /** The settings to start from, when changing them. */
  current?: Connection;
  save: (access: Access) => Promise<unknown>;
  onClose: () => void;
  /** Further fields, shown first. */
  children?: ReactNode;
}

const TOKEN_COMMANDS = [
  'pveum user add berth@pve',
  'pveum acl modify / --users berth@pve --roles PVEAuditor',
  'pveum user token add berth@pve berth --privsep 0',
].join('\n');

/** Asks where a cluster is and for a token, and has the nodes' certificates confirmed before the token leaves the page. */
export function AccessDialog({
  title,
  submitLabel,
  current,
  save,
  onClose,
  children,
}: AccessDialogProps): ReactNode {
  const [typed, setTyped] = useState(current?.addresses.join('\n') ?? '');
  const [token, setToken] = useState({ id: current?.tokenId ?? '', secret: '' });
  const [choice, setChoice] = useState<TrustChoice>({
    by: current?.trust.by === 'ca' ? 'ca' : 'fingerprints',
    certificate: current?.trust.by === 'ca' ? current.trust.certificate : '',
    confirmed: current?.trust.by === 'fingerprints' ? current.trust.fingerprints : [],
  });
  const addresses = typed.split(/[\s,;]+/).filter(Boolean);

  const inspect = useMutation({
    mutationFn: async () =>
      (await unwrap(api.POST('/api/v1/connections/inspect', { body: { addresses } }))).items,
  });
  const submit = useMutation({ mutationFn: save, gcTime: 0 });
  const inspections = inspect.data;
  const isReachable = inspections?.some(({ certificate }) => certificate);
  const trust = inspections && trustOf(choice, inspections);

  return (
    <FormDialog
      title={title}
      size={600}
      submitLabel={isReachable ? submitLabel : 'Check certificates'}
      disabled={isReachable && !trust}
      status={isReachable ? submit : inspect}
      onSubmit={() => (isReachable && trust ? submit.mutate({ addresses, trust, token }) : inspect.mutate())}
      onClose={onClose}
    >
      {children}
      <Textarea
        label="Node addresses"
        description="With two or more, Berth still sees the cluster when a node fails."
        placeholder="pve1.example.com, pve2.example.com:8006"
        required
        rows={2}
        spellCheck={false}
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          inspect.reset();
          submit.reset();
        }}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput
          label="Token ID"
          placeholder="berth@pve!berth"
          required
          autoComplete="off"
          spellCheck={false}
          value={token.id}
          onChange={({ target }) => setToken({ ...token, id: target.value })}
        />
        <PasswordInput
          label="Token secret"
          required
          autoComplete="new-password"
          value={token.secret}
          onChange={({ target }) => setToken({ ...token, secret: target.value })}
        />
      </SimpleGrid>
      {inspections ? (
        <TrustFields inspections={inspections} choice={choice} onChange={setChoice} />
      ) : (
        <details className={classes.hint}>
          <summary>How to create a token that can only read</summary>
          <CodeBlock code={TOKEN_COMMANDS} label="the commands" />
        </details>
      )}
    </FormDialog>
  );
}
