import type { PacemakerCluster, PacemakerResource, Values } from '@berth/model';
import type { Clock } from '../conditions/clock';
import type { Facts } from '../conditions/evaluate';
import { resolveBlocks, type BlockSource } from './blocks';
import type { ClusterProperties } from './properties';
import { readResourceOptions, type ResourceOptions } from './resource-options';
import type { Definition } from './spec';

const IGNORED_CLASSES = ['nagios', 'upstart'];

/** Works out what each resource inherits from its template, its parents and the defaults. */
export class Definitions {
  /** The top-level resources. */
  readonly roots: Definition[] = [];
  /** The utilization names that resources ask for. */
  readonly dimensions: string[] = [];
  private readonly templates = new Map<string, PacemakerResource>();
  private readonly parents = new Map<
    string,
    { definition: Definition; inherited: Values; isCloned: boolean }
  >();
  /** Most resources set nothing themselves, and share the defaults. */
  private readonly sharedOptions = new Map<Values, ResourceOptions>();
  private readonly defaults: BlockSource[];

  constructor(
    { resources, options }: PacemakerCluster,
    private readonly properties: ClusterProperties,
    private readonly clock: Clock,
  ) {
    this.defaults = [{ values: options.resourceDefaults, blocks: options.blocks }];
    for (const resource of resources)
      if (resource.kind === 'template') this.templates.set(resource.id, resource);
    resources.forEach((resource, position) => {
      if (resource.kind !== 'template' && resource.kind !== 'bundle') this.define(resource, position);
    });
  }

  private define(resource: PacemakerResource, position: number): void {
    const template = resource.template === undefined ? undefined : this.templates.get(resource.template);
    const parent = resource.parent === undefined ? undefined : this.parents.get(resource.parent);
    const agent = resource.agent ?? template?.agent;
    if (agent && IGNORED_CLASSES.includes(agent.class)) return;

    const facts = { clock: this.clock, agent };
    const defaults = resolveBlocks('resourceDefaults', this.defaults, facts);
    const own = resolveOwn('meta', resource, template, facts);
    const inherited = parent ? { ...parent.inherited, ...own } : own;
    const isCloned = resource.kind === 'clone' || parent?.isCloned === true;
    const isFenceDevice = agent?.class === 'stonith';
    const isPlain =
      !parent && !isCloned && !isFenceDevice && !resource.kept && Object.keys(inherited).length === 0;
    const meta = isPlain
      ? defaults
      : { ...parent?.definition.meta, ...defaults, ...inherited, ...resource.kept?.attributes };
    const options =
      this.sharedOptions.get(meta) ?? readResourceOptions(meta, this.properties, isCloned, isFenceDevice);
    if (isPlain) this.sharedOptions.set(meta, options);

    const demand =
      resource.kind === 'primitive'
        ? this.demandOf(resolveOwn('utilization', resource, template, facts))
        : [];
    const definition = { resource, position, template, agent, meta, options, demand, members: [] };
    (parent?.definition.members ?? this.roots).push(definition);
    if (resource.kind !== 'primitive') this.parents.set(resource.id, { definition, inherited, isCloned });
  }

  private demandOf(utilization: Values): number[] {
    const demand: number[] = [];
    for (const name in utilization) {
      if (!this.dimensions.includes(name)) this.dimensions.push(name);
      const index = this.dimensions.indexOf(name);
      while (demand.length <= index) demand.push(0);
      demand[index] = parseAmount(utilization[name]);
    }
    return demand;
  }
}

/** The values that a resource and its template set. */
function resolveOwn(
  field: 'meta' | 'utilization',
  resource: PacemakerResource,
  template: PacemakerResource | undefined,
  facts: Facts,
): Values {
  const own = { values: resource[field], blocks: resource.blocks };
  return resolveBlocks(
    field,
    template ? [{ values: template[field], blocks: template.blocks }, own] : [own],
    facts,
  );
}

export function parseAmount(text: string | undefined): number {
  return Number.parseInt(text ?? '', 10) || 0;
}

/** The primitives of a resource: itself, its members, or those of what it clones. */
export function primitivesOf(definition: Definition): Definition[] {
  return definition.resource.kind === 'primitive' ? [definition] : definition.members.flatMap(primitivesOf);
}
