import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type PointerEvent as ReactPointerEvent,
  type RefObject,
} from 'react';

export interface Grip {
  resource: string;
  /** The node under the pointer. */
  over: string | undefined;
}

interface PointerDrag {
  grip: Grip | undefined;
  /** An element that follows the pointer. */
  ghost: RefObject<HTMLDivElement | null>;
  onPointerDown: (event: ReactPointerEvent) => void;
}

const SLOP_PX = 5;
const HOLD_MS = 300;
const EDGE_PX = 48;

export function closestData(target: EventTarget | null, name: 'resource' | 'node'): string | undefined {
  return (
    (target instanceof Element && target.closest(`[data-${name}]`)?.getAttribute(`data-${name}`)) || undefined
  );
}

/**
 * Drags a chip by mouse, or by touch after a short hold. The browser's own drag and drop would end when
 * the preview redraws the chip, and does not work by touch.
 */
export function usePointerDrag(
  scroller: RefObject<HTMLElement | null>,
  onDrop: (grip: Grip) => void,
): PointerDrag {
  const [press, setPress] = useState<{ resource: string; event: PointerEvent }>();
  const [grip, setGrip] = useState<Grip>();
  const ghost = useRef<HTMLDivElement>(null);
  const drop = useEffectEvent(onDrop);

  useEffect(() => {
    if (!press) return undefined;
    const { resource, event: start } = press;
    const isTouch = start.pointerType === 'touch';
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: false };
    let pointer = start;
    let held: Grip | undefined;
    let frame = 0;

    const follow = (): void => {
      const { clientX: x, clientY: y } = pointer;
      const over = closestData(document.elementFromPoint(x, y), 'node');
      if (!held || held.over !== over) setGrip((held = { resource, over }));
      ghost.current?.style.setProperty('translate', `${x + 12}px ${y + 12}px`);
      scrollAtEdges(scroller.current, y);
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(follow);
    };
    const end = (): void => setPress(undefined);
    const hold = isTouch ? window.setTimeout(follow, HOLD_MS) : undefined;

    const onMove = (event: PointerEvent): void => {
      pointer = event;
      if (held || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < SLOP_PX) return;
      if (isTouch) end();
      else follow();
    };
    const onUp = (event: PointerEvent): void => {
      if (held)
        drop({
          resource,
          over: closestData(document.elementFromPoint(event.clientX, event.clientY), 'node'),
        });
      end();
    };
    const keepFromBrowser = (event: Event): void => {
      if (held) event.preventDefault();
    };

    window.addEventListener('pointermove', onMove, options);
    window.addEventListener('pointerup', onUp, options);
    window.addEventListener('pointercancel', end, options);
    window.addEventListener('keydown', ({ key }) => key === 'Escape' && end(), options);
    window.addEventListener('touchmove', keepFromBrowser, options);
    window.addEventListener('contextmenu', keepFromBrowser, options);
    return () => {
      listening.abort();
      clearTimeout(hold);
      cancelAnimationFrame(frame);
      setGrip(undefined);
    };
  }, [press, scroller]);

  const onPointerDown = ({ button, target, nativeEvent }: ReactPointerEvent): void => {
    const resource = closestData(target, 'resource');
    if (button === 0 && resource) setPress({ resource, event: nativeEvent });
  };
  return { grip, ghost, onPointerDown };
}

function scrollAtEdges(scroller: HTMLElement | null, y: number): void {
  if (!scroller) return;
  const { top, bottom } = scroller.getBoundingClientRect();
  const past = Math.max(0, y - (bottom - EDGE_PX)) - Math.max(0, top + EDGE_PX - y);
  if (past !== 0) scroller.scrollBy(0, past / 3);
}
