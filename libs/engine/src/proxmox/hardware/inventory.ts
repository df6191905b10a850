import type { Guest, Hardware, Infrastructure, Mapping, Storage, Volume } from '@berth/model';

type MappingUse = Hardware['mappings'][number];

/** The cluster's storages, mappings and VNets by name. */
export class Inventory {
  private static readonly known = new WeakMap<Infrastructure, Inventory>();
  private static readonly empty = new Inventory({ storages: [], mappings: [], vnets: [] });

  private readonly storages: ReadonlyMap<string, Storage>;
  private readonly mappings: ReadonlyMap<string, Mapping>;
  readonly vnets: ReadonlyMap<string, Infrastructure['vnets'][number]>;

  private constructor({ storages, mappings, vnets }: Infrastructure) {
    this.storages = new Map(storages.map((storage) => [storage.id, storage]));
    this.mappings = new Map(mappings.map((mapping) => [mappingKey(mapping), mapping]));
    this.vnets = new Map(vnets.map((vnet) => [vnet.id, vnet]));
  }

  static of(infrastructure: Infrastructure | undefined): Inventory {
    if (!infrastructure) return Inventory.empty;
    const inventory = Inventory.known.get(infrastructure) ?? new Inventory(infrastructure);
    Inventory.known.set(infrastructure, inventory);
    return inventory;
  }

  storageOf(volume: Volume): Storage | undefined {
    return this.storages.get(volume.storage);
  }

  mappingOf(use: MappingUse): Mapping | undefined {
    return this.mappings.get(mappingKey(use));
  }

  isLocalDisk(volume: Volume): boolean {
    return volume.kind === 'disk' && this.storageOf(volume)?.shared === false;
  }

  /** A move that succeeds copies local disks along. One onto a replica turns its job round. */
  afterMove<G extends Guest>(guest: G, node: string): G {
    const { hardware } = guest;
    if (!hardware?.volumes.some((volume) => this.isLocalDisk(volume))) return guest;
    const replicas = hardware.replicas.map((replica) =>
      replica.node === node ? { ...replica, node: hardware.volumesOn } : replica,
    );
    return { ...guest, hardware: { ...hardware, volumesOn: node, replicas } };
  }
}

const mappingKey = ({ kind, id }: Pick<Mapping, 'kind' | 'id'>): string => `${kind} ${id}`;

export function isStorageOn({ nodes, disabled }: Storage, node: string): boolean {
  return !disabled && (nodes?.includes(node) ?? true);
}

export function isReplicatedTo({ replicas }: Hardware, volume: Volume, node: string): boolean {
  return volume.replicate !== false && replicas.some((replica) => replica.node === node);
}

export function holdsDisk(hardware: Hardware, volume: Volume, node: string): boolean {
  return hardware.volumesOn === node || isReplicatedTo(hardware, volume, node);
}

/** The ids of these guests, once for each device of the mapping that they take. */
export function devicesTaken(mapping: Mapping, guests: readonly Guest[]): string[] {
  const isUse = ({ kind, id }: MappingUse): boolean => kind === mapping.kind && id === mapping.id;
  return guests.flatMap(({ id, hardware }) => hardware?.mappings.filter(isUse).map(() => id) ?? []);
}
