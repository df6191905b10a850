import { Checkbox, Group, SegmentedControl, Stack, Text, Textarea } from '@mantine/core';
import { IconLockCheck } from '@tabler/icons-react';
import { uniq, xor } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Eyebrow, Id, Notice, Soft, Tag, Time } from '../../ui';
import classes from './connection.module.css';
import type { Inspection, Trust } from './queries';

export interface TrustChoice {
  by: 'fingerprints' | 'ca';
  certificate: string;
  confirmed: string[];
}

const certificatesOf = (inspections: Inspection[]): NonNullable<Inspection['certificate']>[] =>
  inspections.flatMap(({ certificate }) => certificate ?? []);

/** Undefined while the administrator has not yet vouched for every certificate. */
export function trustOf(
  { by, certificate, confirmed }: TrustChoice,
  inspections: Inspection[],
): Trust | undefined {
  const shown = certificatesOf(inspections);
  if (shown.every(({ trusted }) => trusted)) return { by: 'system' };
  if (by === 'ca') return certificate.trim() ? { by, certificate } : undefined;
  const fingerprints = uniq(shown.map(({ fingerprint }) => fingerprint));
  if (!fingerprints.every((fingerprint) => confirmed.includes(fingerprint))) return undefined;
  // A node that is down now keeps what was confirmed for it before.
  return { by, fingerprints: shown.length < inspections.length ? confirmed : fingerprints };
}

interface TrustFieldsProps {
  inspections: Inspection[];
  choice: TrustChoice;
  onChange: (choice: TrustChoice) => void;
}

export function TrustFields({ inspections, choice, onChange }: TrustFieldsProps): ReactNode {
  const needsTrust = certificatesOf(inspections).some(({ trusted }) => !trusted);
  const byFingerprint = needsTrust && choice.by === 'fingerprints';
  return (
    <Stack gap="xs" mt="xs">
      <Group justify="space-between">
        <Eyebrow>Certificates</Eyebrow>
        {needsTrust && (
          <SegmentedControl
            size="xs"
            aria-label="Trust by"
            data={[
              { value: 'fingerprints', label: 'Confirm fingerprints' },
              { value: 'ca', label: 'Give the CA' },
            ]}
            value={choice.by}
            onChange={(by) => onChange({ ...choice, by })}
          />
        )}
      </Group>
      {byFingerprint && (
        <Text c="dimmed">
          No system CA vouches for these. Compare each with <Id>pvenode cert info</Id> on its node. The token
          is sent only to a certificate that you confirm.
        </Text>
      )}
      {inspections.map(({ address, certificate, failure }) =>
        certificate ? (
          <div key={address} className={classes.certificate}>
            <Group gap="xs" justify="space-between">
              <strong>{new URL(address).host}</strong>
              {certificate.trusted && <Tag label="Trusted by a system CA" tone="good" icon={IconLockCheck} />}
            </Group>
            <Soft>
              {certificate.subject} · issued by {certificate.issuer} · expires{' '}
              <Time at={certificate.expiresAt} precision="day" />
            </Soft>
            {byFingerprint && (
              <>
                <code>{certificate.fingerprint}</code>
                <Checkbox
                  label="This is the node’s fingerprint"
                  checked={choice.confirmed.includes(certificate.fingerprint)}
                  onChange={() =>
                    onChange({ ...choice, confirmed: xor(choice.confirmed, [certificate.fingerprint]) })
                  }
                />
              </>
            )}
          </div>
        ) : (
          <Notice key={address} tone="warn">
            {failure?.message}
          </Notice>
        ),
      )}
      {needsTrust && !byFingerprint && (
        <Textarea
          label="CA certificate"
          description="The content of /etc/pve/pve-root-ca.pem. Unlike a fingerprint, it outlasts the renewal of a node’s certificate."
          placeholder="-----BEGIN CERTIFICATE-----"
          rows={4}
          spellCheck={false}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          value={choice.certificate}
          onChange={({ target }) => onChange({ ...choice, certificate: target.value })}
        />
      )}
    </Stack>
  );
}
