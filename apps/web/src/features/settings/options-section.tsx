import { Fieldset, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCanWrite } from '../../session';
import { Section } from '../../ui';

interface OptionsSectionProps {
  title: string;
  description?: string;
  children: ReactNode;
}

/** Fields for some of the cluster's options, which a viewer can only read. */
export function OptionsSection({ children, ...heading }: OptionsSectionProps): ReactNode {
  return (
    <Section {...heading}>
      <Fieldset variant="unstyled" disabled={!useCanWrite()}>
        <Stack maw={720}>{children}</Stack>
      </Fieldset>
    </Section>
  );
}
