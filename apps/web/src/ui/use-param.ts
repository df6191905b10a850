import { useNavigate, useSearch } from '@tanstack/react-router';
import { useCallback } from 'react';

export type Params = Record<string, string | undefined>;

/** Sets query parameters of the current page. Undefined removes one. */
export function useSetParams(): (params: Params, options?: { replace: boolean }) => void {
  const navigate = useNavigate();
  return useCallback(
    (params, options) => void navigate({ to: '.', search: (old) => ({ ...old, ...params }), ...options }),
    [navigate],
  );
}

/** View state kept in the address, so that the view can be linked to. */
export function useParam(name: string): [string | undefined, (value: string | null | undefined) => void] {
  const value = useSearch({ strict: false, select: (params) => params[name] });
  const setParams = useSetParams();
  const set = useCallback(
    (next: string | null | undefined) => setParams({ [name]: next || undefined }, { replace: true }),
    [name, setParams],
  );
  return [value, set];
}
