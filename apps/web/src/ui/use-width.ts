import { useLayoutEffect, useState, type RefObject } from 'react';

/** An element's width, known before the first paint so that the layout never jumps. 0 until then. */
export function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const target = element.current!;
    const measure = (): void => setWidth(target.offsetWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return width;
}
