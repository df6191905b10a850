import { MASK, type Block, type BlockField, type Change, type Values } from '@berth/model';
import { mapValues } from 'es-toolkit';
import { BLOCK_ELEMENTS, usualBlockId, validId } from '../vocabulary';
import { element, type Element } from '../xml';
import { cibadmin, NoCommand, type Command } from './shell';
import type { Tool, ValueChanges } from './tool';

/** A resource, a node or the options. */
type Holder<Field extends BlockField> = Record<Field, Values> & { blocks?: Block[] };

export interface ValuesEdit<Field extends BlockField> {
  field: Field;
  before: Holder<Field> | undefined;
  after: Holder<Field>;
  /** What the draft itself spells out. A stored secret never appears in a command. */
  typed: Values | undefined;
  /** The resource or the node, for the tool. */
  of: Pick<ValueChanges, 'resource' | 'node'>;
  /** What the usual id of the main block is made from. */
  owner: string;
  /** The holder's element around a block. */
  around: (block: Element) => Element;
}

/** The commands that change one field's values. */
export function editValues<Field extends BlockField>(tool: Tool, edit: ValuesEdit<Field>): Command[] {
  const { field, before, after, of, owner, around } = edit;
  const old: Values = before?.[field] ?? {};
  const values = withTyped(after[field], edit.typed, old, owner);
  const removed = Object.keys(old).filter((name) => !Object.hasOwn(values, name));
  const set = Object.entries(values).filter(([name, value]) => old[name] !== value);
  if (removed.length + set.length === 0) return [];

  const usual: Block = { field, id: usualBlockId(owner, field) };
  const blocks = before?.blocks?.filter((block) => block.field === field) ?? [];
  const main = blocks.find((block) => !block.values) ?? usual;
  // A tool edits whichever block comes first, and pcs takes an empty value for a deletion.
  const suitsTool =
    blocks.every((block) => block === main && block.id === usual.id) &&
    [...removed, ...set.map(([name]) => name)].every((name) => /^[\w#][^\s=]*$/.test(name)) &&
    set.every(([, value]) => value !== '');
  const commands = suitsTool && tool.values({ field, ...of, removed, set });
  if (commands) return commands;

  const pairId = ({ id, pairIds }: Block, name: string): string =>
    pairIds?.[name] ?? validId(`${id}-${name}`);
  const overrides = blocks.flatMap((block) => {
    const left = after.blocks?.find(({ id }) => id === block.id)?.values ?? {};
    const gone = Object.keys(block.values ?? {}).filter((name) => !Object.hasOwn(left, name));
    return gone.map((name) => pairId(block, name));
  });
  const deleted = [...removed.map((name) => pairId(main, name)), ...overrides];
  const written = set.map(([name, value]) => element('nvpair', { id: pairId(main, name), name, value }));
  const block = element(BLOCK_ELEMENTS[field], { id: main.id }, written);
  return [
    ...deleted.map((id) => cibadmin('delete', element('nvpair', { id }))),
    ...(written.length > 0 ? [cibadmin('modify', around(block))] : []),
  ];
}

/** Masks give way to what the draft types. One that is left must be in the cluster already. */
export function withTyped(values: Values, typed: Values | undefined, old: Values, owner: string): Values {
  return mapValues(values, (value, name) => {
    if (value !== MASK) return value;
    if (typed && Object.hasOwn(typed, name)) return typed[name]!;
    if (old[name] === MASK) return value;
    throw new NoCommand(`${owner} would need its hidden value ${name} again`);
  });
}

/** The values that some changes spell out, by field and by the name of their resource or node. */
export class TypedValues {
  private readonly values = new Map<string, Values>();

  constructor(changes: readonly Change[]) {
    for (const change of changes) {
      if (change.op === 'add-resource') this.add(change.resource.id, change.resource);
      if (change.op === 'set-resource') this.add(change.resource, change.settings);
      if (change.op === 'add-node') this.add(change.node.name, change.node);
      if (change.op === 'set-node') this.add(change.node, change.settings);
      if (change.op === 'set-options') this.add('', change.options);
      if (change.op === 'set-node-attribute' && change.value !== null)
        this.add(change.node, { attributes: { [change.name]: change.value } });
    }
  }

  of(field: BlockField, owner = ''): Values | undefined {
    return this.values.get(`${field} ${owner}`);
  }

  private add(owner: string, settings: object): void {
    for (const field of Object.keys(BLOCK_ELEMENTS) as BlockField[]) {
      const given = Object.entries((settings as Partial<Holder<BlockField>>)[field] ?? {});
      const typed = Object.fromEntries(given.filter(([, value]) => value !== MASK));
      this.values.set(`${field} ${owner}`, { ...this.of(field, owner), ...typed });
    }
  }
}
