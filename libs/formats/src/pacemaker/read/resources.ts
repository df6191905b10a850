import { pacemakerResourceState, type Agent, type Operation, type PacemakerResource } from '@berth/model';
import { childNamed, childrenNamed, type Element } from '../xml';
import { BlockReader, readPairs } from './blocks';
import type { Reader } from './reader';

const KINDS = new Map<string, PacemakerResource['kind']>([
  ['primitive', 'primitive'],
  ['group', 'group'],
  ['clone', 'clone'],
  ['master', 'clone'],
  ['bundle', 'bundle'],
  ['template', 'template'],
]);
export const RESOURCE_ELEMENTS = [...KINDS.keys()];

const MEMBERS: Record<PacemakerResource['kind'], string[]> = {
  clone: ['primitive', 'group'],
  group: ['primitive'],
  primitive: [],
  template: [],
  bundle: [],
};
const ATTRIBUTES = ['id', 'description', 'class', 'provider', 'type', 'template'];
const PARTS = ['meta_attributes', 'instance_attributes', 'utilization', 'operations'];

export function readResources(reader: Reader, section: Element | undefined): Map<string, PacemakerResource> {
  const resources = new Map<string, PacemakerResource>();
  const visit = (element: Element, parent?: string): void => {
    const resource = readResource(reader, element, parent);
    if (resources.has(resource.id))
      throw reader.refusal(`Two resources have the id "${resource.id}".`, element);
    resources.set(resource.id, resource);
    const members = element.children.filter(({ name }) => MEMBERS[resource.kind].includes(name));
    if (resource.kind === 'clone' && members.length > 1) {
      throw reader.refusal(`The clone ${resource.id} holds more than one resource.`, element);
    }
    for (const member of members) visit(member, resource.id);
  };
  for (const element of section?.children ?? []) if (KINDS.has(element.name)) visit(element);

  for (const { id, template } of resources.values()) {
    if (template !== undefined && resources.get(template)?.kind !== 'template') {
      throw reader.refusal(`${id} uses the template "${template}", which does not exist.`);
    }
  }
  return resources;
}

function readResource(reader: Reader, element: Element, parent: string | undefined): PacemakerResource {
  const id = reader.required(element, 'id');
  const kind = KINDS.get(element.name)!;
  const { description: comment, template } = element.attributes;
  const hasAgent = kind === 'template' || (kind === 'primitive' && template === undefined);
  const blocks = new BlockReader(reader);
  const meta = blocks.read(id, element, 'meta');
  if (element.name === 'master') meta.promotable = 'true';
  const operations = childNamed(element, 'operations');
  const resource: PacemakerResource = {
    id,
    kind,
    state: pacemakerResourceState(meta),
    meta,
    parameters: blocks.read(id, element, 'parameters'),
    utilization: blocks.read(id, element, 'utilization'),
    operations: childrenNamed(operations && reader.resolve(operations), 'op').map((op) =>
      readOperation(reader, op),
    ),
    history: [],
  };
  if (hasAgent) resource.agent = readAgent(reader, element);
  if (comment) resource.comment = comment;
  if (parent) resource.parent = parent;
  if (template) resource.template = template;
  if (reader.areShared(element.children.filter(({ name }) => PARTS.includes(name))))
    resource.sharesXml = true;
  return Object.assign(resource, blocks.layout(), reader.keep(element, ATTRIBUTES, PARTS, MEMBERS[kind]));
}

export function readAgent(reader: Reader, element: Element): Agent {
  const { provider } = element.attributes;
  const standard = reader.required(element, 'class');
  const type = reader.required(element, 'type');
  return provider ? { class: standard, provider, type } : { class: standard, type };
}

function readOperation(reader: Reader, element: Element): Operation {
  const id = reader.required(element, 'id');
  // Its comments are left to its resource.
  const { kept } = reader.keep({ ...element, comments: undefined }, ['id', 'name', 'interval'], []);
  const onFail = readPairs(reader, childrenNamed(element, 'meta_attributes'))['on-fail'];
  return {
    id,
    name: reader.required(element, 'name'),
    interval: element.attributes.interval || '0',
    settings: { ...(onFail && { 'on-fail': onFail }), ...kept?.attributes },
    ...(kept?.children && { children: kept.children }),
  };
}
