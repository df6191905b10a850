import {
  formatScore,
  type Block,
  type BlockField,
  type Kept,
  type PacemakerCluster,
  type Values,
} from '@berth/model';
import { BLOCK_ELEMENTS, usualBlockId, validId, type Spelling } from '../vocabulary';
import { descendants, element, parseXml, type Element } from '../xml';
import { writeCondition } from './conditions';

const OLD_ROLES: Record<string, string> = { Promoted: 'Master', Unpromoted: 'Slave' };

/** What the parts of one export share. */
export class Writer {
  private readonly ids: Set<string>;

  constructor(
    cluster: PacemakerCluster,
    /** The schema's version as a number that sorts: 3.9 is 309. */
    readonly schema: number,
  ) {
    const items = [...cluster.resources, ...cluster.rules].map(({ id }) => id);
    this.ids = new Set([...items, ...Object.keys(cluster.options.tags)]);
  }

  /** The wanted id, made valid and unique in the document. */
  claim(wanted: string): string {
    const valid = validId(wanted);
    let id = valid;
    for (let n = this.ids.size; this.ids.has(id); n++) id = `${valid}-${n}`;
    this.ids.add(id);
    return id;
  }

  /** The fields of a rule or set under their XML names. */
  attributes(fields: object, spelling: Spelling): Element['attributes'] {
    const values = fields as Record<string, string | number | boolean | undefined>;
    const entries = Object.entries(spelling).map(([field, attribute]) => {
      const value = values[field];
      const isOldRole = this.schema < 307 && attribute.endsWith('role');
      const text = typeof value === 'number' ? formatScore(value) : value?.toString();
      return [attribute, (isOldRole && OLD_ROLES[text ?? '']) || text] as const;
    });
    return Object.fromEntries(entries);
  }

  blocks(owner: string, field: BlockField, values: Values, layout: Block[] = []): Element[] {
    const blocks = layout.filter((block) => block.field === field);
    if (blocks.every((block) => block.values) && Object.keys(values).length > 0) {
      blocks.unshift({ field, id: usualBlockId(owner, field) });
    }
    return blocks.map((block) => {
      const id = this.claim(block.id);
      const pairIds = new Map(Object.entries(block.pairIds ?? {}));
      const pairs = Object.entries(block.values ?? values).map(([name, value]) =>
        element('nvpair', { id: this.claim(pairIds.get(name) ?? `${id}-${name}`), name, value }),
      );
      // Before 4.0, the schema asks every rule for a score.
      const rule =
        block.when && writeCondition(this, block.when, id, this.schema < 400 ? { score: '0' } : {});
      return element(BLOCK_ELEMENTS[field], { id, ...this.attributes(block, { score: 'score' }) }, [
        rule,
        ...pairs,
      ]);
    });
  }

  children(kept: Pick<Kept, 'children'> | undefined): Element[] {
    const children = kept?.children?.map(parseXml) ?? [];
    for (const { attributes } of children.flatMap((child) => descendants(child))) {
      if (attributes.id) this.ids.add(attributes.id);
    }
    return children;
  }
}

/** That of Pacemaker 2.1.5, for a cluster that was not imported. */
export const USUAL_SCHEMA = 'pacemaker-3.9';

/** The schema that the CIB names: 309 for `pacemaker-3.9`. `none` and `pacemaker-next` take everything. */
export function schemaOf({ kept }: PacemakerCluster): number {
  const name = kept.cib?.attributes?.['validate-with'] ?? USUAL_SCHEMA;
  const [, major, minor] = /^pacemaker-(\d+)\.(\d+)$/.exec(name) ?? [];
  return major ? Number(major) * 100 + Number(minor) : 399;
}
