import type { Collection } from '@berth/model';
import { applyDecorators } from '@nestjs/common';
import { Check, Column, Entity, ForeignKey, PrimaryColumn, Unique } from 'typeorm';
import { ClusterEntity } from './cluster.entity';

/** The items of one cluster. A large write fills a new set first, and then only has to hand that over. */
@Entity('item_sets')
@Unique('item_sets_cluster_id_key', ['clusterId'])
export class ItemSetEntity {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'item_sets_pkey' })
  id!: string;

  /** Null while it is being filled. */
  @Column('uuid', { name: 'cluster_id', nullable: true })
  @ForeignKey(() => ClusterEntity, { name: 'item_sets_cluster_id_fkey', onDelete: 'CASCADE' })
  clusterId!: string | null;

  @Column('timestamptz', { name: 'created_at' })
  createdAt!: Date;
}

function ItemsOf(table: string): ClassDecorator {
  const options = { name: `${table}_set_id_fkey`, onDelete: 'CASCADE' } as const;
  return applyDecorators(
    Entity(table),
    ForeignKey(() => ItemSetEntity, ['setId'], ['id'], options),
  );
}

/**
 * One row for each item of a cluster. A column of a subclass holds the item's field of that name,
 * and `details` holds all its other fields. Names in rules and groups have no foreign key, since
 * real files name resources and nodes that are gone.
 */
export abstract class ItemEntity {
  @PrimaryColumn('uuid', { name: 'set_id' })
  setId!: string;

  /** Document order. It only ever rises, and has gaps. */
  @Column('bigint')
  position!: string;

  @Column('json')
  details!: object;
}

@ItemsOf('nodes')
@Check('nodes_state_check', `state IN ('online', 'offline', 'maintenance')`)
export class NodeEntity extends ItemEntity {
  @PrimaryColumn('text')
  name!: string;

  @Column('text')
  state!: string;

  @Column('integer')
  votes!: number;

  @Column('json')
  attributes!: object;
}

@ItemsOf('resources')
@Check('resources_state_check', `state IN ('started', 'stopped', 'disabled', 'ignored')`)
export class ResourceEntity extends ItemEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  kind!: string;

  @Column('text')
  state!: string;

  @Column('text', { nullable: true })
  comment!: string | null;
}

@ItemsOf('rules')
export class RuleEntity extends ItemEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  type!: string;

  @Column('boolean')
  enabled!: boolean;

  @Column('text', { nullable: true })
  comment!: string | null;
}

@ItemsOf('groups')
export class GroupEntity extends ItemEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('json')
  nodes!: object;

  @Column('boolean')
  restricted!: boolean;

  @Column('boolean')
  nofailback!: boolean;

  @Column('text', { nullable: true })
  comment!: string | null;
}

@ItemsOf('guests')
export class GuestEntity extends ItemEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  kind!: string;

  @Column('text')
  node!: string;
}

export const ITEM_ENTITIES = {
  nodes: NodeEntity,
  resources: ResourceEntity,
  rules: RuleEntity,
  groups: GroupEntity,
  guests: GuestEntity,
} satisfies Record<Collection, new () => ItemEntity>;
