import { round } from 'es-toolkit';
import type { ReactNode } from 'react';
import { formatNumber, GIB } from './format';
import { ParsedField, type ParsedFieldProps } from './parsed-field';

/** `7`, `007` or `10,000`, as the dashboard itself writes it. */
export function parseCount(text: string): number | undefined {
  return /^(\d+|\d{1,3}(,\d{3})+)$/.test(text) ? Number(text.replaceAll(',', '')) : undefined;
}

interface CountFieldProps extends ParsedFieldProps<number> {
  min?: number;
  max?: number;
  suffix?: string;
}

/** A whole number that must be there. */
export function CountField({ min = 0, max = 1e6, suffix, ...props }: CountFieldProps): ReactNode {
  const parse = (text: string): number | undefined => {
    const count = parseCount(text);
    return count !== undefined && count >= min && count <= max ? count : undefined;
  };
  return (
    <ParsedField
      inputMode="numeric"
      rightSection={suffix}
      {...props}
      parse={parse}
      expected={`A whole number from ${min} to ${formatNumber(max)}.`}
    />
  );
}

/** A size that may be unknown. With `bytes`, the value is in bytes and the field in GiB. */
export function SizeField({
  bytes,
  ...props
}: ParsedFieldProps<number | null> & { bytes?: boolean }): ReactNode {
  const parse = (text: string): number | null | undefined => {
    if (text === '') return null;
    const size = /^(\d+\.\d*|\.\d+)$/.test(text) ? Number(text) : parseCount(text);
    if (size === undefined || size > 1e6) return undefined;
    return bytes ? Math.round(size * GIB) : size;
  };
  return (
    <ParsedField
      inputMode="decimal"
      placeholder="Unknown"
      {...props}
      parse={parse}
      format={(size) => (size === null ? '' : String(round(bytes ? size / GIB : size, 3)))}
      expected="A number such as 4 or 0.5, up to a million."
    />
  );
}
