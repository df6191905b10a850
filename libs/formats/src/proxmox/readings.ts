import {
  LIMITS,
  type Group,
  type Guest,
  type HaStatus,
  type ProxmoxNode,
  type ProxmoxOptions,
  type ProxmoxRule,
} from '@berth/model';
import { isEqual } from 'es-toolkit';
import { quote, type Report, type Source } from '../report';
import { readGroup } from './config/group';
import { readOptions, type OptionKey } from './config/options';
import { readResource, type ResourceConfig } from './config/resource';
import { readRule, RULE_TYPES } from './config/rule';
import type { Complain, Properties, Section } from './config/section';
import type { ExportedFacts } from './export/facts';
import { Facts } from './facts/facts';
import type { Votes } from './text/corosync';

export const SECTION_TYPES = new Set([...RULE_TYPES, 'group', 'vm', 'ct']);

/** A node as /cluster/resources reports it. Its use includes that of its guests. */
export interface NodeReading {
  /** Undefined if the node that answered could not tell. */
  online: boolean | undefined;
  maintenance: boolean;
  cpus: number | null;
  memory: number | null;
  usedCpus: number;
  usedMemory: number;
  attributes: Record<string, string>;
}

export type ManagedNode = Pick<ProxmoxNode, 'state' | 'fenced'> & {
  /** It was removed from the cluster, and the manager has yet to forget it. */
  gone?: boolean;
};

/** A resource as the manager reports it. `state` is its word, which need not be a phase that Berth models. */
export interface ManagedService extends Omit<HaStatus, 'phase'> {
  node: string;
  state: string;
}

/** What a node's local manager last reported. */
export interface LocalManager {
  mode?: string | undefined;
  /** Seconds by the cluster's clock. */
  timestamp?: number | undefined;
  /** Proxmox itself says that its report is old or missing. */
  silent?: boolean;
}

/** Things of one kind by id, in document order, each with the place that it was read from. */
export class SourcedMap<Item> {
  private readonly entries = new Map<string, { item: Item; at: Source }>();

  constructor(
    private readonly what: string,
    private readonly most: number,
    private readonly report: Report,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  get(id: string): Item | undefined {
    return this.entries.get(id)?.item;
  }

  sourceOf(id: string): Source | undefined {
    return this.entries.get(id)?.at;
  }

  ids(): string[] {
    return [...this.entries.keys()];
  }

  items(): Item[] {
    return Array.from(this.entries.values(), ({ item }) => item);
  }

  /** Within a file the last one wins, as on Proxmox. Between files nothing says which is current. */
  put(id: string, item: Item, at: Source): void {
    const earlier = this.entries.get(id);
    if (earlier && earlier.at.file === at.file) {
      const message = `The ${this.what} ${quote(id)} is also on line ${earlier.at.line}. Only this last one counts.`;
      this.report.warn('repeated-id', message, at);
    } else if (earlier && !isEqual(earlier.item, item)) {
      const message = `The ${this.what} ${quote(id)} differs from the one in ${earlier.at.file}. Leave one file out.`;
      this.report.error('contradiction', message, at);
    }
    this.set(id, item, at);
  }

  /** Replaces what is known without a word. */
  set(id: string, item: Item, at: Source): void {
    this.entries.delete(id);
    this.entries.set(id, { item, at });
    if (this.size > this.most)
      this.report.refuse('past-limit', `Berth takes at most ${this.most} ${this.what}s.`, at);
  }
}

/** All that the files say, before it is put together into a cluster. */
export class Readings {
  readonly rules: SourcedMap<ProxmoxRule>;
  readonly groups: SourcedMap<Group>;
  readonly resources: SourcedMap<ResourceConfig>;
  readonly settings: SourcedMap<Partial<ProxmoxOptions>>;
  /** From /cluster/resources. */
  readonly nodes: SourcedMap<NodeReading>;
  readonly guests: SourcedMap<Guest>;
  /** From /cluster/status: whether each node is online. */
  readonly members: SourcedMap<boolean>;
  /** From the manager's status. */
  readonly managedNodes: SourcedMap<ManagedNode>;
  readonly services: SourcedMap<ManagedService>;
  /** Kept only to notice two that disagree. */
  readonly statuses: SourcedMap<unknown>;
  readonly votes: SourcedMap<Votes>;
  /** The display state of each guest that /cluster/resources says is under HA. */
  readonly haStates = new Map<string, string>();
  /** The guests whose node an earlier import had to assume, as their export says. */
  readonly assumedGuests = new Set<string>();
  /** The rules that came from the API, which shows each group among them as well. */
  readonly listedRules = new Set<string>();

  readonly localManagers = new Map<string, LocalManager>();
  /** When the manager last reported. */
  managerTimestamp = 0;
  /** The options that the manager's status shows. datacenter.cfg outranks them. */
  readonly shownOptions: Partial<ProxmoxOptions> = {};
  readonly facts = new Facts();
  /** What an export of Berth's adds to Proxmox's own files. */
  exported: ExportedFacts | undefined;

  constructor(readonly report: Report) {
    this.rules = new SourcedMap('rule', LIMITS.rules, report);
    this.groups = new SourcedMap('group', LIMITS.rules, report);
    this.resources = new SourcedMap('resource', LIMITS.resources, report);
    this.settings = new SourcedMap('setting', Infinity, report);
    this.nodes = new SourcedMap('node', LIMITS.nodes, report);
    this.guests = new SourcedMap('guest', 2 * LIMITS.resources, report);
    this.members = new SourcedMap('node', LIMITS.nodes, report);
    this.managedNodes = new SourcedMap('node', LIMITS.nodes, report);
    this.services = new SourcedMap('resource', LIMITS.resources, report);
    this.statuses = new SourcedMap('reply', Infinity, report);
    this.votes = new SourcedMap('file', Infinity, report);
  }

  get hasMoreThanHardware(): boolean {
    const { rules, groups, resources, settings, nodes, guests, members, managedNodes, services, votes } =
      this;
    const lists = [rules, groups, resources, settings, nodes, guests, members, managedNodes, services, votes];
    return lists.some(({ size }) => size > 0);
  }

  /** `lines` tells on which line each key stands. */
  addSection(section: Section, at: Source, lines?: ReadonlyMap<string, number>): void {
    const complain = this.complainAt(at, lines);
    const put = <Item extends { id: string }>(items: SourcedMap<Item>, item: Item | undefined): void =>
      item && items.put(item.id, item, at);
    if (section.type === 'group') put(this.groups, readGroup(section, complain));
    else if (RULE_TYPES.includes(section.type)) put(this.rules, readRule(section, complain));
    else if (SECTION_TYPES.has(section.type)) put(this.resources, readResource(section, complain));
    else this.rejectType(section.type, at);
  }

  rejectType(type: string, at: Source): void {
    this.report.error('unknown-type', `${quote(type)} is no type of HA rule, group or resource.`, at);
  }

  addSetting(key: OptionKey, value: string | Properties, at: Source): void {
    this.settings.put(key, readOptions(key, value, this.complainAt(at)), at);
  }

  private complainAt(at: Source, lines?: ReadonlyMap<string, number>): Complain {
    return ({ key = '', ...complaint }) =>
      this.report.add({ ...complaint, ...at, ...(lines?.has(key) && { line: lines.get(key) }) });
  }
}
