/** Where a further click means something: text, ticks, and buttons marked as meant to be pressed several times. */
const REPEATABLE = 'input, textarea, select, label, [data-repeats]';

/**
 * Makes a double click act once. Its second click would repeat the action before the page has followed,
 * or land on whatever the first one put under the pointer.
 */
export function ignoreRepeatedClicks(): void {
  const ignore = (event: MouseEvent): void => {
    if (event.detail < 2 || (event.target as Element).closest(REPEATABLE)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener('click', ignore, { capture: true });
}
