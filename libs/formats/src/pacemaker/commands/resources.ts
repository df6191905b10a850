import { type Operation, type PacemakerResource, type Values } from '@berth/model';
import { differenceWith, isEqual } from 'es-toolkit';
import { writeOperation } from '../write/resources';
import type { Writer } from '../write/writer';
import { element, type Element } from '../xml';
import { cibadmin, isPlainWord, NoCommand, type Command } from './shell';
import type { Tool } from './tool';
import { editValues, withTyped, type TypedValues } from './values';

/** The commands for one resource at a time. Groups and clones come and go with their members. */
export class ResourceCommands {
  /** What `create` has given each resource. */
  private readonly made = new Map<string, Pick<PacemakerResource, 'parameters' | 'operations'>>();

  constructor(
    private readonly tool: Tool,
    private readonly typed: TypedValues,
    private readonly writer: Writer,
  ) {}

  create(resource: PacemakerResource): Command[] {
    const { id, kind, agent, template, operations } = resource;
    const parameters = withTyped(resource.parameters, this.typed.of('parameters', id), {}, id);
    const suitsTool =
      kind === 'primitive' &&
      !template &&
      Object.entries(parameters).every(([name, value]) => isPlainWord(name) && value !== '') &&
      operations.every(({ id: given, name }) => given === undefined && isPlainWord(name));
    const commands = suitsTool && this.tool.createPrimitive(resource, parameters);
    if (!commands) return [cibadmin('create resources', element(kind, { id, ...agent, template }))];
    this.made.set(id, { parameters, operations });
    return commands;
  }

  delete(resource: PacemakerResource): Command {
    const { id, kind } = resource;
    return kind === 'template'
      ? cibadmin('delete', element(kind, { id }))
      : this.tool.deleteResource(resource);
  }

  /** Without `before`, the resource has just been created. */
  update(before: PacemakerResource | undefined, after: PacemakerResource): Command[] {
    const { id, kind } = after;
    if (!before && (after.kept || after.blocks?.some(({ values }) => values)))
      throw new NoCommand(`${id} would be deleted on the way, with XML that cannot be written again`);
    const blank = { meta: {} as Values, parameters: {}, utilization: {}, operations: [] };
    const old = before ?? { ...blank, ...this.made.get(id) };
    const around = (child: Element): Element => element(kind, { id }, [child]);
    const edits = [
      ...(before ? changeAgent(before, after) : []),
      ...(before?.comment === after.comment
        ? []
        : [cibadmin('modify', element(kind, { id, description: after.comment ?? '' }))]),
      ...(['parameters', 'meta', 'utilization'] as const).flatMap((field) => {
        const [typed, of] = [this.typed.of(field, id), { resource: after }];
        return editValues(this.tool, { field, before: old, after, typed, of, owner: id, around });
      }),
      ...this.changeOperations(old.operations, after),
    ];
    if (edits.length > 0 && before?.sharesXml)
      throw new NoCommand(`${id} shares XML with another resource by id-ref, and both would change`);
    return edits;
  }

  private changeOperations(before: Operation[], after: PacemakerResource): Command[] {
    const { id, kind, operations } = after;
    const added = differenceWith(operations, before, isEqual);
    if (added.some(({ children }) => children))
      throw new NoCommand(`an operation of ${id} has XML of its own, which would be lost`);
    const byXml = (operation: Operation): Command =>
      cibadmin(
        'modify',
        element(kind, { id }, [element('operations', {}, [writeOperation(this.writer, id, operation)])]),
      );
    return [
      ...differenceWith(before, operations, isEqual).map((operation) => deleteOperation(after, operation)),
      ...added.map((operation) => this.tool.addOperation(after, operation) ?? byXml(operation)),
    ];
  }
}

/** One that was made in Berth has whatever id the tool or the export gave it. */
function deleteOperation({ id: owner }: PacemakerResource, { id, name, interval }: Operation): Command {
  if (id !== undefined) return cibadmin('delete', element('op', { id }));
  if (name.includes('"')) throw new NoCommand(`an operation of ${owner} has quotes in its name`);
  return [
    'cibadmin',
    '--delete',
    '--xpath',
    `//*[@id="${owner}"]/operations/op[@name="${name}"][@interval="${interval}"]`,
  ];
}

function changeAgent(before: PacemakerResource, { id, kind, agent }: PacemakerResource): Command[] {
  if (isEqual(before.agent, agent)) return [];
  if (before.agent?.provider && !agent?.provider) throw new NoCommand(`${id} gets another class of agent`);
  return [cibadmin('modify', element(kind, { id, ...agent }))];
}
