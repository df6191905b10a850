import { createContext, use, useCallback, useLayoutEffect, useState } from 'react';

/** Tells a form that one of its fields is wrong. The function that it gives takes that back. */
type ReportInvalid = () => () => void;

export const ValidityContext = createContext<ReportInvalid | null>(null);

/** Whether every field of a form holds a value, and what to give `ValidityContext` around them. */
export function useFormValidity(): [boolean, ReportInvalid] {
  const [invalid, setInvalid] = useState(0);
  const report = useCallback(() => {
    setInvalid((count) => count + 1);
    return () => setInvalid((count) => count - 1);
  }, []);
  return [invalid === 0, report];
}

/** Keeps the surrounding form from being submitted while a field shows something that it would not save. */
export function useInvalid(isInvalid: boolean): void {
  const report = use(ValidityContext);
  useLayoutEffect(() => (isInvalid ? report?.() : undefined), [isInvalid, report]);
}
