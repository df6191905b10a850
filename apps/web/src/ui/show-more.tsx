import { Button } from '@mantine/core';
import { createContext, use, useState, type ReactNode } from 'react';
import { formatNumber } from './format';

const MORE = 200;

/** On in a document that is to be printed, where every list is whole. */
export const ShowAllContext = createContext(false);

/** The first few of a list that may be very long, and a button for more while there are any. */
export function useShowMore<Item>(items: readonly Item[], first: number): [readonly Item[], ReactNode] {
  const [extra, setExtra] = useState(0);
  const hidden = items.length - first - extra;
  // The button would take the room of a single item.
  if (use(ShowAllContext) || hidden <= 1) return [items, null];
  const button = (
    <Button
      data-repeats
      variant="subtle"
      color="gray"
      size="compact-xs"
      onClick={() => setExtra(extra + MORE)}
    >
      Show {hidden > MORE ? `${MORE} of ${formatNumber(hidden)}` : hidden} more
    </Button>
  );
  return [items.slice(0, first + extra), button];
}
