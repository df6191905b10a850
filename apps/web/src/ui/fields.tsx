import { Input, NativeSelect, SegmentedControl, Switch, TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';

// Mantine's inputs, taking and giving plain values.

export interface FieldProps<Value> {
  label: string;
  description?: ReactNode;
  value: Value;
  onChange: (value: Value) => void;
}

export function TextField({
  onChange,
  ...props
}: FieldProps<string> & Omit<TextInputProps, 'onChange'>): ReactNode {
  return (
    <TextInput autoComplete="off" {...props} onChange={(event) => onChange(event.currentTarget.value)} />
  );
}

export function SwitchField({
  value,
  onChange,
  ...props
}: FieldProps<boolean> & { disabled?: boolean }): ReactNode {
  return (
    <Switch
      {...props}
      aria-label={props.label}
      checked={value}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}

export function Segments<Value extends string>({
  label,
  description,
  value,
  options,
  onChange,
}: ChoiceProps<Value>): ReactNode {
  return (
    <Input.Wrapper label={label} labelElement="div" description={description}>
      <SegmentedControl
        fullWidth
        mb={description ? 5 : 0}
        aria-label={label}
        data={dataOf(options)}
        value={value}
        onChange={onChange}
      />
    </Input.Wrapper>
  );
}

interface ChoiceProps<Value extends string> extends FieldProps<Value> {
  /** Each value with its label. */
  options: Partial<Record<Value, string>>;
}

function dataOf<Value extends string>(
  options: ChoiceProps<Value>['options'],
): { value: Value; label: string }[] {
  return (Object.entries(options) as [Value, string][]).map(([value, label]) => ({ value, label }));
}

/** `bare` is for a row of a builder, where a visible label would only be noise. */
export function ChoiceField<Value extends string>({
  label,
  options,
  onChange,
  bare,
  ...props
}: ChoiceProps<Value> & { bare?: boolean }): ReactNode {
  return (
    <NativeSelect
      {...props}
      {...(bare ? { 'aria-label': label } : { label })}
      data={dataOf(options)}
      onChange={({ currentTarget }) => onChange(currentTarget.value as Value)}
    />
  );
}
