import {
  Input,
  NativeSelect,
  NumberInput,
  SegmentedControl,
  Switch,
  TextInput,
  type TextInputProps,
} from '@mantine/core';
import type { ReactNode } from 'react';
import { GIB } from './format';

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

interface NumberFieldProps<Value> extends FieldProps<Value> {
  max?: number;
  suffix?: string;
}

/** A whole number that is always there: emptying the field leaves the value as it was. */
export function CountField({ onChange, max = 1e6, ...props }: NumberFieldProps<number>): ReactNode {
  return (
    <NumberInput
      {...props}
      min={0}
      max={max}
      clampBehavior="strict"
      allowDecimal={false}
      allowNegative={false}
      onChange={(value) => typeof value === 'number' && onChange(value)}
    />
  );
}

/** A size that may be unknown. With `bytes`, the value is in bytes and the field in GiB. */
export function SizeField({
  value,
  onChange,
  bytes,
  ...props
}: FieldProps<number | null> & { bytes?: boolean }): ReactNode {
  const unit = bytes ? GIB : 1;
  return (
    <NumberInput
      {...props}
      placeholder="Unknown"
      max={1e6}
      clampBehavior="strict"
      allowNegative={false}
      decimalScale={2}
      defaultValue={value === null ? '' : value / unit}
      onValueChange={({ floatValue }, { source }) => {
        if (`${source}` === 'prop') return;
        onChange(floatValue === undefined ? null : bytes ? Math.round(floatValue * unit) : floatValue);
      }}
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
