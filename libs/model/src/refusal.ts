export type RefusalKind = 'invalid' | 'conflict' | 'missing';

/** An expected "no" to a user's input, as opposed to a fault in Berth. `code` is stable. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: string,
    message: string,
    /** Further members of the problem document. */
    readonly details: Record<string, unknown> = {},
    readonly kind: RefusalKind = 'invalid',
  ) {
    super(message);
  }
}

/** A change names something that the cluster does not have. */
export function unknown(what: 'node' | 'resource' | 'rule' | 'group' | 'guest', name: string): Refusal {
  return new Refusal(`unknown-${what}`, `The cluster has no ${what} "${name}".`);
}

export function alreadyExists(what: string, name: string): Refusal {
  return new Refusal(`${what}-exists`, `There is already a ${what} "${name}".`, {}, 'conflict');
}
