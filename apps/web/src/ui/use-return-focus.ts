import { useEffect, useState } from 'react';

/** When the component goes, gives the focus back to the element that had it when the component came. */
export function useReturnFocus(): void {
  const [opener] = useState(() => document.activeElement);
  useEffect(
    () => () => {
      if (document.activeElement !== document.body || opener === document.body) return;
      // The item of a menu is gone by now.
      const target = opener?.isConnected ? opener : document.querySelector('main');
      if (target instanceof HTMLElement) target.focus();
    },
    [opener],
  );
}
