import {
  membersByParent,
  pacemakerRuleMembers,
  Refusal,
  secretsKey,
  type Block,
  type ChangeOf,
  type PacemakerCluster,
  type PacemakerNode,
  type PacemakerOptions,
  type PacemakerResource,
  type PacemakerRule,
  type ResourceHistory,
  type Values,
} from '@berth/model';
import { compact, isEmptyObject, isEqual } from 'es-toolkit';
import { ItemList } from '../../item-list';
import { hasQuorum } from '../../quorum';

/** A cluster under edit. */
export class Draft {
  readonly nodes: ItemList<PacemakerNode>;
  readonly resources: ItemList<PacemakerResource>;
  readonly rules: ItemList<PacemakerRule>;
  options: PacemakerOptions;
  readonly moves: ChangeOf<'move-resource'>[] = [];
  /** Nodes that have gone down, and whose history vanishes from the resources. Only shutdown locks last. */
  readonly forgotten = new Set<string>();
  /** A node has come or gone, so quorum is to be counted again. */
  membershipChanged = false;
  /** A resource has joined a group or clone, so the list is to be put back in document order. */
  regrouped = false;
  /** The secrets that this draft gives, each as its key and name. */
  readonly typedSecrets = new Set<string>();
  /** The ids of the rules that this draft puts. */
  readonly putRules = new Set<string>();
  private editedSecrets: Map<string, Values> | undefined;

  constructor(
    readonly cluster: PacemakerCluster,
    readonly now: Date,
  ) {
    this.nodes = new ItemList('node', cluster.nodes);
    this.resources = new ItemList('resource', cluster.resources, ({ parent, template }) =>
      compact([parent, template]),
    );
    this.rules = new ItemList('rule', cluster.rules, pacemakerRuleMembers);
    this.options = cluster.options;
  }

  secretsUnder(key: string): Values | undefined {
    const { secrets = {} } = this.cluster;
    return this.editedSecrets
      ? this.editedSecrets.get(key)
      : Object.hasOwn(secrets, key)
        ? secrets[key]
        : undefined;
  }

  setSecrets(key: string, values: Values): void {
    if (isEqual(values, this.secretsUnder(key) ?? {})) return;
    this.editedSecrets ??= new Map(Object.entries(this.cluster.secrets ?? {}));
    if (isEmptyObject(values)) this.editedSecrets.delete(key);
    else this.editedSecrets.set(key, values);
  }

  /** Of an item that is deleted. */
  dropSecrets(owner: string, blocks: readonly Block[] = []): void {
    const parts = ['parameters', 'meta', 'attributes', 'status', 'kept'] as const;
    const keys = [
      ...parts.map((part) => secretsKey(owner, part)),
      ...blocks.flatMap(({ id, values }) => (values ? id : [])),
    ];
    for (const key of keys) this.setSecrets(key, {});
  }

  /** Resources, rules, tags and blocks share one space of ids. */
  requireFreeId(id: string): void {
    const user = this.resources.find(id)
      ? 'resource'
      : this.rules.find(id)
        ? 'rule'
        : Object.hasOwn(this.options.tags, id)
          ? 'tag'
          : this.secretsUnder(id) && 'block';
    if (user) throw new Refusal(`${user}-exists`, `There is already a ${user} "${id}".`, {}, 'conflict');
  }

  toCluster(): PacemakerCluster {
    const { secrets: original, ...cluster } = this.cluster;
    const { editedSecrets: edited } = this;
    const secrets = edited ? (edited.size > 0 ? Object.fromEntries(edited) : undefined) : original;
    const nodes = this.nodes.toArray();
    const resources = this.withoutForgotten(this.resources.toArray());
    return {
      ...cluster,
      options: this.options,
      nodes,
      resources: this.regrouped ? inDocumentOrder(resources) : resources,
      rules: this.rules.toArray(),
      quorate: this.membershipChanged ? isQuorate(nodes, this.options) : cluster.quorate,
      ...(secrets && { secrets }),
    };
  }

  private withoutForgotten(resources: PacemakerResource[]): PacemakerResource[] {
    if (this.forgotten.size === 0) return resources;
    const isKept = ({ node, lockedAt }: ResourceHistory): boolean =>
      !this.forgotten.has(node) || (lockedAt !== undefined && this.nodes.find(node) !== undefined);
    const edited = resources.slice();
    for (const node of this.forgotten) {
      for (const position of positionsByNode(resources).get(node) ?? []) {
        const resource = resources[position]!;
        if (edited[position] === resource)
          edited[position] = { ...resource, history: resource.history.filter(isKept) };
      }
    }
    return edited;
  }
}

const knownPositions = new WeakMap<PacemakerResource[], Map<string, number[]>>();

/** The resources of which each node has history. A sweep fails node after node from the same list. */
function positionsByNode(resources: PacemakerResource[]): Map<string, number[]> {
  const known = knownPositions.get(resources);
  if (known) return known;
  const positions = new Map<string, number[]>();
  resources.forEach(({ history }, position) => {
    for (const { node } of history) {
      const list = positions.get(node);
      if (list) list.push(position);
      else positions.set(node, [position]);
    }
  });
  knownPositions.set(resources, positions);
  return positions;
}

/** Two nodes with a vote each are taken to use two_node, as pcs sets them up. */
function isQuorate(nodes: PacemakerNode[], options: PacemakerOptions): boolean {
  const voters = nodes
    .filter(({ type }) => type !== 'remote')
    .map(({ votes, status }) => ({ votes, isPresent: status?.member === true }));
  const twoNode = voters.every(({ votes }) => votes === 1);
  return hasQuorum({ voters, deviceVotes: options['quorum-device-votes'], twoNode });
}

function inDocumentOrder(resources: PacemakerResource[]): PacemakerResource[] {
  const members = membersByParent(resources);
  const below = (parent: string | undefined): PacemakerResource[] =>
    (members.get(parent) ?? []).flatMap((resource) => [resource, ...below(resource.id)]);
  return below(undefined);
}
