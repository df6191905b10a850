import { descendants, type Element } from './xml';

const SECRET_ATTRIBUTES = new Map([
  ['recipient', 'value'],
  ['docker', 'options'],
  ['podman', 'options'],
  ['rkt', 'options'],
]);

/** The places in kept XML that may hold a password, in document order. */
export function secretSlots(roots: Element[]): { holder: Element; attribute: string }[] {
  return roots
    .flatMap((root) => descendants(root))
    .flatMap((holder) =>
      holder.name === 'instance_attributes'
        ? holder.children.map((pair) => ({ holder: pair, attribute: pair.name === 'nvpair' ? 'value' : '' }))
        : { holder, attribute: SECRET_ATTRIBUTES.get(holder.name) ?? '' },
    )
    .filter(({ holder, attribute }) => holder.attributes[attribute] !== undefined);
}
