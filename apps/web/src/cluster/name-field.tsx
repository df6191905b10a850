import { clusterNameSchema } from '@berth/model';
import type { ReactNode } from 'react';
import { problemWith, TextField, type FieldProps } from '../ui';

export const isClusterName = (name: string): boolean => clusterNameSchema.safeParse(name).success;

/** The name of a new cluster, as the first field of a dialog. */
export function ClusterNameField({
  label = 'Name',
  value,
  onChange,
}: Omit<FieldProps<string>, 'label'> & { label?: string }): ReactNode {
  return (
    <TextField
      data-autofocus
      required
      label={label}
      value={value}
      error={problemWith(clusterNameSchema, value)}
      onChange={(typed) => onChange(typed.trim())}
    />
  );
}
