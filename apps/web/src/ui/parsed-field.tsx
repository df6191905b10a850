import { TextInput, type TextInputProps } from '@mantine/core';
import { use, useState, type ReactNode } from 'react';
import type { FieldProps } from './fields';
import { useInvalid, ValidityContext } from './validity';

interface Parsing<Value> extends Pick<FieldProps<Value>, 'value' | 'onChange'> {
  /** Gets the text without spaces around it. Undefined if that is not a value. */
  parse: (text: string) => Value | undefined;
  format?: (value: Value) => string;
  /** Said while the text is not a value. */
  expected: string;
}

interface ParsedInput {
  value: string;
  error: string | undefined;
  onChange: (text: string) => void;
  onBlur: () => void;
}

interface Typing<Value> {
  text: string;
  /** The value before the first key. */
  start: Value;
  hasLeft?: boolean;
}

/**
 * A text that stands for a value. While it is wrong, the value is the one from before the typing, never a part
 * such as the 1 of `1k`, and its form cannot be submitted. Outside a form, leaving the field shows that value again.
 */
export function useParsedInput<Value>(parsing: Parsing<Value>): ParsedInput {
  const { value, onChange, parse, format = String, expected } = parsing;
  const [typing, setTyping] = useState<Typing<Value>>();
  const isInForm = use(ValidityContext) !== null;
  if (typing?.hasLeft && typing.start !== value) setTyping(undefined);
  const isWrong = typing !== undefined && parse(typing.text.trim()) === undefined;
  useInvalid(isWrong);
  return {
    value: typing?.text ?? format(value),
    error: isWrong ? expected : undefined,
    onChange: (text) => {
      const start = typing ? typing.start : value;
      const parsed = parse(text.trim());
      setTyping({ text, start });
      if (parsed !== undefined) onChange(parsed);
      else if (!isWrong) onChange(start);
    },
    onBlur: () => setTyping(isWrong && isInForm ? { ...typing, hasLeft: true } : undefined),
  };
}

export type ParsedFieldProps<Value> = FieldProps<Value> &
  Omit<TextInputProps, keyof FieldProps<Value>> & {
    /** For a row of a list, where a visible label would only be noise. */
    bare?: boolean;
  };

export function ParsedField<Value>(props: ParsedFieldProps<Value> & Parsing<Value>): ReactNode {
  const { label, bare, value, onChange, parse, format, expected, ...rest } = props;
  const input = useParsedInput({ value, onChange, parse, format, expected });
  return (
    <TextInput
      autoComplete="off"
      {...rest}
      {...input}
      {...(bare ? { 'aria-label': label, title: input.error, error: Boolean(input.error) } : { label })}
      onChange={(event) => input.onChange(event.currentTarget.value)}
    />
  );
}
