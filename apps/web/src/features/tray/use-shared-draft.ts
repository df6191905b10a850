import { useLocation, useNavigate } from '@tanstack/react-router';
import { useEffect } from 'react';
import { decodeDraft, holdsDraft, isEmpty, useDraft } from '../../draft';
import { notifyDone, notifyFailure } from '../../ui';

/** Takes over the draft of a shared link, and then takes it out of the address. */
export function useSharedDraft(): void {
  const fragment = useLocation({ select: ({ hash }) => hash });
  const navigate = useNavigate();
  const store = useDraft();

  useEffect(() => {
    if (!holdsDraft(fragment)) return;
    void decodeDraft(fragment)
      .then((shared) => {
        if (!isEmpty(store.getState().draft)) notifyDone('Opened the shared draft. Undo brings yours back.');
        store.import(shared);
      }, notifyFailure)
      .then(() => navigate({ to: '.', search: true, hash: '', replace: true }));
  }, [fragment, navigate, store]);
}
