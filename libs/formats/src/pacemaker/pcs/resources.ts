import { formatAgent, type Operation, type PacemakerResource, type Values } from '@berth/model';
import { differenceWith, isEqual } from 'es-toolkit';
import { writeOperation } from '../write/resources';
import type { Writer } from '../write/writer';
import { element, type Element } from '../xml';
import { cibadmin, isPlainWord, NoCommand, pairs, type Command } from './shell';
import { editValues, withTyped, type TypedValues } from './values';

const isFenceDevice = ({ agent }: PacemakerResource): boolean => agent?.class === 'stonith';

const noun = (resource: PacemakerResource): string => (isFenceDevice(resource) ? 'stonith' : 'resource');

/** pcs looks up a primitive's agent, and knows nothing of templates. */
const hasOwnAgent = ({ kind, template }: PacemakerResource): boolean => kind === 'primitive' && !template;

const operationWords = ({ name, interval, settings }: Operation): string[] => [
  name,
  ...pairs({ interval, ...settings }),
];

/** The commands for one resource at a time. Groups and clones come and go with their members. */
export class ResourceCommands {
  /** What `create` has given each resource. */
  private readonly made = new Map<string, Pick<PacemakerResource, 'parameters' | 'operations'>>();

  constructor(
    private readonly typed: TypedValues,
    private readonly writer: Writer,
  ) {}

  create(resource: PacemakerResource): Command[] {
    const { id, kind, agent, template, operations } = resource;
    const parameters = withTyped(resource.parameters, this.typed.of('parameters', id), {}, id);
    const suitsPcs =
      hasOwnAgent(resource) &&
      Object.entries(parameters).every(([name, value]) => isPlainWord(name) && value !== '') &&
      operations.every(({ id: given, name }) => given === undefined && isPlainWord(name));
    if (!suitsPcs) return [cibadmin('create resources', element(kind, { id, ...agent, template }))];

    this.made.set(id, { parameters, operations });
    const kindWords = isFenceDevice(resource) ? [agent!.type] : [formatAgent(agent!), '--no-default-ops'];
    const operationsWords = operations.flatMap((operation) => ['op', ...operationWords(operation)]);
    const pcs = ['pcs', noun(resource)];
    return [
      [...pcs, 'create', id, ...kindWords, ...pairs(parameters), ...operationsWords],
      // pcs adds a monitor where none is given.
      ...(operations.some(({ name }) => name === 'monitor') ? [] : [[...pcs, 'op', 'remove', id, 'monitor']]),
    ];
  }

  delete(resource: PacemakerResource): Command {
    const { id, kind } = resource;
    if (kind === 'template') return cibadmin('delete', element(kind, { id }));
    // Without --force, pcs 0.12 keeps the last fence device, even if a later line adds another.
    return ['pcs', noun(resource), 'delete', id, isFenceDevice(resource) && '--force'];
  }

  /** Without `before`, the resource has just been created. */
  update(before: PacemakerResource | undefined, after: PacemakerResource): Command[] {
    const { id, kind } = after;
    if (!before && (after.kept || after.blocks?.some(({ values }) => values)))
      throw new NoCommand(`pcs would delete ${id} on the way, with XML that it cannot write again`);
    const blank = { meta: {} as Values, parameters: {}, utilization: {}, operations: [] };
    const old = before ?? { ...blank, ...this.made.get(id) };
    const isOrdinary = hasOwnAgent(after) && !isFenceDevice(after);
    const commands = {
      parameters: hasOwnAgent(after) && ['pcs', noun(after), 'update', id],
      meta: (isOrdinary || kind === 'group' || kind === 'clone') && ['pcs', 'resource', 'meta', id],
      utilization: isOrdinary && ['pcs', 'resource', 'utilization', id],
    };
    const around = (child: Element): Element => element(kind, { id }, [child]);
    const edits = [
      ...(before ? changeAgent(before, after) : []),
      ...(before?.comment === after.comment
        ? []
        : [cibadmin('modify', element(kind, { id, description: after.comment ?? '' }))]),
      ...(['parameters', 'meta', 'utilization'] as const).flatMap((field) => {
        const [typed, pcs] = [this.typed.of(field, id), commands[field] || undefined];
        return editValues({ field, before: old, after, typed, pcs, owner: id, around });
      }),
      ...this.changeOperations(old.operations, after, isOrdinary),
    ];
    if (edits.length > 0 && before?.sharesXml)
      throw new NoCommand(`${id} shares XML with another resource by id-ref, and both would change`);
    return edits;
  }

  private changeOperations(before: Operation[], after: PacemakerResource, isOrdinary: boolean): Command[] {
    const { id, kind, operations } = after;
    const added = differenceWith(operations, before, isEqual);
    if (added.some(({ children }) => children))
      throw new NoCommand(`an operation of ${id} has XML of its own, which would be lost`);
    const pcs = ['pcs', noun(after), 'op'];
    return [
      ...differenceWith(before, operations, isEqual).map((operation) =>
        operation.id === undefined
          ? [...pcs, 'remove', id, ...operationWords(operation)]
          : cibadmin('delete', element('op', { id: operation.id })),
      ),
      ...added.map((operation) => {
        // Without --force, pcs refuses a second monitor.
        const force = operations.some((other) => other !== operation && other.name === operation.name);
        if (isOrdinary && isPlainWord(operation.name))
          return [...pcs, 'add', id, ...operationWords(operation), force && '--force'];
        const written = element('operations', {}, [writeOperation(this.writer, id, operation)]);
        return cibadmin('modify', element(kind, { id }, [written]));
      }),
    ];
  }
}

function changeAgent(before: PacemakerResource, { id, kind, agent }: PacemakerResource): Command[] {
  if (isEqual(before.agent, agent)) return [];
  if (before.agent?.provider && !agent?.provider) throw new NoCommand(`${id} gets another class of agent`);
  return [cibadmin('modify', element(kind, { id, ...agent }))];
}
