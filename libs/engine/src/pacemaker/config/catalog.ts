import { Refusal, type PacemakerCluster } from '@berth/model';
import { entry } from '../entry';
import { primitivesOf } from './definitions';
import { readCloneOptions } from './resource-options';
import { ResourceSpec, type Definition } from './spec';

const NEVER_UNIQUE = ['lsb', 'systemd', 'service'];
const MOST_INSTANCES = 200_000;

/** Every resource and clone instance, and what each name in a rule stands for. */
export class Catalog {
  readonly all: ResourceSpec[] = [];
  readonly roots: ResourceSpec[] = [];
  /** By resource id: the resource itself, or its copy in each instance of a clone. */
  readonly copies = new Map<string, ResourceSpec[]>();
  /** The first of those, by the position of the resource in the cluster. */
  readonly byPosition: (ResourceSpec | undefined)[];
  /** A rule names a cloned primitive, which means something only while that has history. */
  dependsOnHistory = false;
  private readonly templateUsers = new Map<string, string[]>();

  constructor(
    private readonly cluster: PacemakerCluster,
    definitions: Definition[],
  ) {
    this.byPosition = cluster.resources.map(() => undefined);
    for (const { id, kind, template } of cluster.resources) {
      if (kind === 'template' && !this.templateUsers.has(id)) this.templateUsers.set(id, []);
      if (template === undefined) continue;
      if (!this.templateUsers.has(template)) this.templateUsers.set(template, []);
      this.templateUsers.get(template)!.push(id);
    }
    for (const definition of definitions) {
      if (definition.resource.kind === 'primitive' || primitivesOf(definition).length > 0)
        this.roots.push(this.build(definition, undefined, undefined));
    }
  }

  /** The resource that a rule means by this id. */
  find(id: string): ResourceSpec | undefined {
    const found = this.copies.get(id)?.[0];
    if (!found) return this.findInstance(id);
    if (found.instance === undefined) return found;
    if (found.cloning!.unique || found.kind !== 'primitive') return undefined;
    this.dependsOnHistory = true;
    const { resources, nodes } = this.cluster;
    const hasHistory = resources[found.definition.position]!.history.length > 0;
    return hasHistory || nodes.some(({ status }) => status?.probed) ? found.top : undefined;
  }

  /** Such as `db:1`. */
  private findInstance(id: string): ResourceSpec | undefined {
    const [, name = '', number] = /^(.+):(\d+)$/.exec(id) ?? [];
    const found = this.copies.get(name)?.[Number(number)];
    return found?.instance === undefined ? undefined : found;
  }

  /** The ids behind a tag or a template, if the name is one. */
  listed(name: string): string[] | undefined {
    return this.copies.has(name)
      ? undefined
      : (entry(this.cluster.options.tags, name) ?? this.templateUsers.get(name));
  }

  /** The resources that these names stand for. Throws `Dropped` for any that is unknown. */
  expand(names: string[]): ResourceSpec[] {
    const found: ResourceSpec[] = [];
    for (const name of names) for (const id of this.listed(name) ?? [name]) found.push(this.require(id));
    return found;
  }

  private require(id: string): ResourceSpec {
    const found = this.find(id);
    if (!found) throw new Dropped(`It names ${id}, which is not a resource that a rule can apply to.`);
    return found;
  }

  private build(
    definition: Definition,
    parent: ResourceSpec | undefined,
    instance: number | undefined,
  ): ResourceSpec {
    const spec = new ResourceSpec(this.all.length, definition, parent, instance);
    if (this.all.push(spec) > MOST_INSTANCES) {
      throw new Refusal('past-limit', `Berth takes ${MOST_INSTANCES} resources and clone instances in all.`);
    }
    this.byPosition[definition.position] ??= spec;
    const copies = this.copies.get(spec.name);
    if (copies) copies.push(spec);
    else this.copies.set(spec.name, [spec]);

    if (spec.kind === 'clone') {
      const canBeUnique = primitivesOf(definition).every(({ agent }) => !NEVER_UNIQUE.includes(agent!.class));
      spec.cloning = readCloneOptions(definition.meta, this.cluster.nodes.length, canBeUnique);
      // Even with clone-max=0, one instance is needed to take up history.
      for (let number = 0; number < Math.max(spec.cloning.max, 1); number++) {
        spec.children.push(this.build(definition.members[0]!, spec, number));
      }
    } else {
      for (const member of definition.members) spec.children.push(this.build(member, spec, instance));
    }
    return spec;
  }
}

/** Why Pacemaker ignores a rule. */
export class Dropped extends Error {}
