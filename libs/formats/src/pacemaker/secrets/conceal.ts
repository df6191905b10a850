import { MASK, type PacemakerCluster, type Values } from '@berth/model';
import { mapSlots, type Slot } from './slots';

/** Collects what becomes `cluster.secrets`. */
export class Secrets {
  private readonly byKey = new Map<string, Values>();

  /** Returns the mask that is to stand in the slot. */
  hide({ key, name }: Slot, value: string | undefined): string {
    if (value === undefined || value === MASK) return MASK;
    if (!this.byKey.has(key)) this.byKey.set(key, {});
    this.byKey.get(key)![name] = value;
    return MASK;
  }

  storedIn({ secrets: _earlier, ...cluster }: PacemakerCluster): PacemakerCluster {
    return this.byKey.size > 0 ? { ...cluster, secrets: Object.fromEntries(this.byKey) } : cluster;
  }
}

/** The value that a slot shows, or that its mask stands for. Undefined if Berth was only ever given the mask. */
export function valueOf({ secrets = {} }: PacemakerCluster, { key, name, value }: Slot): string | undefined {
  if (value !== MASK) return value;
  return Object.hasOwn(secrets, key) && Object.hasOwn(secrets[key]!, name) ? secrets[key]![name] : undefined;
}

/** Moves all that is not known to be harmless into `secrets`. `unknown` lists the owners of what was masked already. */
export function conceal(plain: PacemakerCluster): { cluster: PacemakerCluster; unknown: string[] } {
  const secrets = new Secrets();
  const unknown = new Set<string>();
  const masked = mapSlots(withOwnIds(plain), (slot) => {
    if (slot.value === MASK) unknown.add(ownerName(slot));
    return slot.isHarmless ? slot.value : secrets.hide(slot, slot.value);
  });
  return { cluster: secrets.storedIn(masked), unknown: [...unknown] };
}

/** Puts the secrets back in their places. A value that Berth does not have is left out, and its owner listed. */
export function reveal(masked: PacemakerCluster): { cluster: PacemakerCluster; unknown: string[] } {
  const unknown = new Set<string>();
  const cluster = mapSlots(masked, (slot) => {
    const value = valueOf(masked, slot);
    if (value === undefined) unknown.add(ownerName(slot));
    return value;
  });
  return { cluster, unknown: [...unknown] };
}

export const ownerName = ({ owner }: Slot): string =>
  owner.replace(/^section:/, 'the ').replace(/^node:/, '');

/** A copy that `id-ref` made gets ids of its own, so that no two items have their secrets under one key. */
function withOwnIds(cluster: PacemakerCluster): PacemakerCluster {
  const taken = new Set(cluster.resources.map(({ id }) => id));
  const own = <Part extends { id?: string; children?: string[] }>(owner: string, part: Part): Part => {
    let { id = '' } = part;
    while (taken.has(id)) id = `${owner}-${id}`;
    if (id) taken.add(id);
    if (!id || id === part.id) return part;
    const children = part.children?.map((xml) => xml.replaceAll(' id="', ` id="${owner}-`));
    return { ...part, id, ...(children && { children }) };
  };
  const withBlocks = <Item extends { blocks?: { id: string }[] }>(owner: string, item: Item): Item =>
    item.blocks ? { ...item, blocks: item.blocks.map((block) => own(owner, block)) } : item;
  return {
    ...cluster,
    options: withBlocks('options', cluster.options),
    nodes: cluster.nodes.map((node) => withBlocks(`nodes-${node.cibId}`, node)),
    resources: cluster.resources.map((resource) => {
      const operations = resource.operations.map((operation) => own(resource.id, operation));
      const isCopy = operations.some((operation, index) => operation !== resource.operations[index]);
      return withBlocks(resource.id, isCopy ? { ...resource, operations } : resource);
    }),
  };
}
