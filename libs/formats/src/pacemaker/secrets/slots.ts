import {
  isHarmless,
  nodeOwner,
  OPTIONS_OWNER,
  secretsKey,
  sectionOwner,
  TestedNames,
  type Block,
  type BlockField,
  type Kept,
  type PacemakerCluster,
  type PacemakerNode,
  type PacemakerResource,
  type Values,
} from '@berth/model';
import { mapValues } from 'es-toolkit';
import { parseXml, writeXml, type Element } from '../xml';

/** One place in a cluster that could hold a secret. */
export interface Slot {
  /** The resource, rule, node or section that it belongs to. */
  owner: string;
  part: BlockField | 'kept' | 'status';
  /** Its place in `cluster.secrets`. */
  key: string;
  name: string;
  value: string;
  isHarmless: boolean;
}

/** Gives the value that is to stand in a slot, or nothing to leave it out. */
export type Visit = (slot: Slot) => string | undefined;

type Place = Pick<Slot, 'owner' | 'part' | 'key'>;

/** The attributes of Pacemaker's schema that hold ids, numbers, addresses and fixed words. */
const HARMLESS_ATTRIBUTES = new Set(
  `id id-ref name class provider type template attribute operation boolean-op start end score kind xpath reference
   object-type index target target-pattern target-attribute target-value devices path image network host-interface
   ip-range-start source-dir source-dir-root target-dir rsc rsc-pattern rsc-role with-rsc with-rsc-role first
   first-action then then-action node node-attribute score-attribute ticket loss-policy resource-discovery action
   validate-with crm_feature_set cib-last-written update-origin update-client update-user dc-uuid execution-date
   uname crmd join expected crm-debug-origin operation_key on_node transition-key transition-magic migrate_source
   migrate_target`.split(/\s+/),
);

/** The cluster with every slot visited. Items that keep their values stay the same objects. */
export function mapSlots(cluster: PacemakerCluster, visit: Visit): PacemakerCluster {
  const slots = new SlotMapper(TestedNames.in(cluster), visit);
  return {
    ...cluster,
    options: slots.fields(cluster.options, OPTIONS_OWNER, [
      'properties',
      'resourceDefaults',
      'operationDefaults',
    ]),
    nodes: cluster.nodes.map((node) => slots.node(node)),
    resources: cluster.resources.map((resource) => slots.resource(resource)),
    rules: cluster.rules.map((rule) =>
      rule.kept ? { ...rule, kept: slots.kept(rule.kept, rule.id) } : rule,
    ),
    kept: mapValues(cluster.kept, (kept, section) => slots.kept(kept, sectionOwner(section))),
  };
}

class SlotMapper {
  constructor(
    private readonly tested: TestedNames,
    private readonly visit: Visit,
  ) {}

  node(given: PacemakerNode): PacemakerNode {
    const owner = nodeOwner(given.name);
    const node = this.fields(given, owner, ['attributes']);
    const { status, kept } = node;
    return {
      ...node,
      status: status && { ...status, attributes: this.values(status.attributes, placeOf(owner, 'status')) },
      ...(kept && { kept: this.kept(kept, owner) }),
    };
  }

  resource(given: PacemakerResource): PacemakerResource {
    const { id, kept, operations } = given;
    const resource = this.fields(given, id, ['parameters', 'meta']);
    if (!kept && !operations.some(({ children }) => children)) return resource;
    return {
      ...resource,
      operations: operations.map(({ children, ...operation }) => ({
        ...operation,
        ...(children && this.kept({ children }, id, operation.id)),
      })),
      ...(kept && { kept: this.kept(kept, id) }),
    };
  }

  fields<Field extends BlockField, Item extends Record<Field, Values> & { blocks?: Block[] }>(
    given: Item,
    owner: string,
    fields: Field[],
  ): Item {
    let item = given;
    for (const field of fields) {
      const values = this.values(item[field], placeOf(owner, field));
      if (values !== item[field]) item = { ...item, [field]: values };
    }
    if (!item.blocks) return item;
    const blocks = item.blocks.map(({ values, ...block }) =>
      values && block.field !== 'utilization'
        ? { ...block, values: this.values(values, { owner, part: block.field, key: block.id }) }
        : { ...block, ...(values && { values }) },
    );
    return { ...item, blocks };
  }

  kept({ attributes, children, comments }: Kept, owner: string, holder = owner): Kept {
    const place: Place = { owner, part: 'kept', key: secretsKey(holder, 'kept') };
    const xml = new KeptXml((name, value, harmless) =>
      this.visit({ ...place, name, value, isHarmless: harmless }),
    );
    const own: Element = { name: '', attributes: { ...attributes }, children: [], comments };
    xml.map(own);
    const written = children?.map((text) => writeXml(xml.map(parseXml(text))).trimEnd());
    return {
      ...(attributes && { attributes: own.attributes as Values }),
      ...(written && { children: written }),
      ...(comments && { comments: own.comments }),
    };
  }

  private values(given: Values, { owner, part, key }: Place): Values {
    let values = given;
    for (const name in given) {
      const value = given[name]!;
      const harmless = part !== 'parameters' && (isHarmless(name, value) || this.tested.has(name));
      const next = this.visit({ owner, part, key, name, value, isHarmless: harmless });
      if (next === value) continue;
      if (values === given) values = { ...given };
      if (next === undefined) delete values[name];
      else values[name] = next;
    }
    return values;
  }
}

const placeOf = (owner: string, part: Slot['part']): Place => ({ owner, part, key: secretsKey(owner, part) });

/** Visits XML that Berth does not model. Slots are named by the ids around them, so they outlast an edit elsewhere. */
class KeptXml {
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly visit: (name: string, value: string, isHarmless: boolean) => string | undefined,
  ) {}

  map(element: Element, parent?: Element, outerId = ''): Element {
    const { attributes, children, comments, text } = element;
    const id = attributes.id ?? outerId;
    const slot = (what: string, value: string, harmless = false): string | undefined => {
      const name = [id || element.name, what].join(' ').trim();
      const count = (this.counts.get(name) ?? 0) + 1;
      this.counts.set(name, count);
      return this.visit(count > 1 ? `${name} ${count}` : name, value, harmless);
    };
    if (comments) element.comments = comments.flatMap((comment) => slot('comment', comment) ?? []);
    for (const [name, value] of Object.entries(attributes as Values)) {
      const next = slot(name, value, isHarmlessAttribute(element, parent, name, value));
      if (next === undefined) delete attributes[name];
      else attributes[name] = next;
    }
    if (text !== undefined) element.text = slot('text', text);
    for (const child of children) this.map(child, element, id);
    return element;
  }
}

function isHarmlessAttribute(
  element: Element,
  parent: Element | undefined,
  name: string,
  value: string,
): boolean {
  if (element.name === 'nvpair' && name === 'value')
    return parent?.name !== 'instance_attributes' && isHarmless(element.attributes.name ?? '', value);
  return HARMLESS_ATTRIBUTES.has(name) || (name !== 'value' && isHarmless(name, value));
}
