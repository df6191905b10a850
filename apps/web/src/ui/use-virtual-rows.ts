import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, type RefObject } from 'react';

interface VirtualRows {
  scroller: RefObject<HTMLDivElement | null>;
  /** The rows in or near view. */
  indexes: number[];
  /** The height of the rows left out, in pixels. */
  above: number;
  below: number;
}

export function useVirtualRows(count: number, rowHeight: number): VirtualRows {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- it concerns React Compiler, which is not used
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
  });
  const items = virtualizer.getVirtualItems();
  return {
    scroller,
    indexes: items.map(({ index }) => index),
    above: items[0]?.start ?? 0,
    below: virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0),
  };
}
