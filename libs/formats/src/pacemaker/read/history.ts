import {
  isSameAgent,
  parseDuration,
  type OperationResult,
  type PacemakerNode,
  type PacemakerResource,
  type ResourceHistory,
  type Values,
} from '@berth/model';
import { memoize, pickBy } from 'es-toolkit';
import { digestOf, effectiveParameters } from '../digest';
import { childNamed, childrenNamed, parseXml, type Element } from '../xml';
import type { Reader } from './reader';
import { readAgent } from './resources';

/** Files what each node remembers under its resource, or among the node's orphans. */
export class HistoryReader {
  /** A resource has the same parameters on every node, so most digests repeat. */
  private readonly digest = memoize(digestOf, { getCacheKey: JSON.stringify });
  /** One string for each name of an operation, since every run of the engine reads them all. */
  private readonly shared = memoize((name: string) => name);

  constructor(
    private readonly reader: Reader,
    private readonly resources: ReadonlyMap<string, PacemakerResource>,
  ) {}

  read(node: PacemakerNode, state: Element): void {
    const records = childNamed(childNamed(state, 'lrm'), 'lrm_resources');
    for (const element of childrenNamed(records, 'lrm_resource')) this.readRecord(node, element);
  }

  private readRecord(node: PacemakerNode, element: Element): void {
    const recordedId = this.reader.required(element, 'id');
    const numbered = /^(.+):(\d{1,9})$/.exec(recordedId);
    const named = this.resources.get(numbered ? numbered[1]! : recordedId);
    const resource = named?.kind === 'primitive' && (!numbered || this.isCloned(named)) ? named : undefined;
    const agent = readAgent(this.reader, element);
    const configured = resource && (resource.agent ?? this.resources.get(resource.template!)?.agent);
    const lockedAt = Number(element.attributes['shutdown-lock']);
    const history: ResourceHistory = {
      node: node.name,
      operations: childrenNamed(element, 'lrm_rsc_op').map((op) => this.readResult(op, resource)),
    };
    if (resource && numbered) history.instance = Number(numbered[2]);
    if (!isSameAgent(agent, configured)) history.agent = agent;
    if (lockedAt > 0) history.lockedAt = lockedAt;
    if (resource) resource.history.push(history);
    else (node.status!.orphans ??= []).push({ id: recordedId, ...history });
  }

  private isCloned({ parent }: PacemakerResource): boolean {
    const holder = parent === undefined ? undefined : this.resources.get(parent);
    return holder !== undefined && (holder.kind === 'clone' || this.isCloned(holder));
  }

  private readResult(element: Element, resource: PacemakerResource | undefined): OperationResult {
    const { attributes } = element;
    const result: OperationResult = {
      name: this.shared(this.reader.required(element, 'operation')),
      interval: numberIn(attributes.interval),
      call: numberIn(attributes['call-id']),
      code: numberIn(attributes['rc-code']),
      expected: numberIn(attributes['transition-key']?.split(':')[2]),
      status: numberIn(attributes['op-status']),
    };
    if (attributes['last-rc-change']) result.at = numberIn(attributes['last-rc-change']);
    if (attributes.migrate_source) result.source = attributes.migrate_source;
    if (attributes.migrate_target) result.target = attributes.migrate_target;
    if (attributes.id?.endsWith('_last_failure_0')) result.lastFailure = true;
    const outdated = resource && this.compareDigests(resource, result, attributes);
    if (outdated) result.outdated = outdated;
    return result;
  }

  private compareDigests(
    resource: PacemakerResource,
    { name, interval, lastFailure }: OperationResult,
    recorded: Element['attributes'],
  ): OperationResult['outdated'] {
    const matters = lastFailure || (interval === 0 && name !== 'stop' && name !== 'migrate_to');
    if (!matters || !recorded['op-digest']) return undefined;
    const inherited = effectiveParameters(resource, this.resources);
    if (!inherited || this.digest(inherited) === recorded['op-digest']) return undefined;

    // An operation's own parameters count too, and the timeout of a recurring one. Neither is worked out here.
    const operation = resource.operations.find(
      (op) => op.name === name && parseDuration(op.interval) === interval,
    );
    if (operation?.children?.some((xml) => parseXml(xml).name === 'instance_attributes')) return undefined;
    if (interval > 0) {
      const timeout = parseDuration(operation?.settings.timeout);
      const timed = { ...inherited, CRM_meta_timeout: String(timeout ?? 20_000) };
      return timeout === undefined || digestOf(timed) === recorded['op-digest'] ? undefined : 'restart';
    }
    const forcing = recorded['op-force-restart']?.split(' ');
    const fixed = forcing && (pickBy(inherited, (_, key) => forcing.includes(key)) as Values);
    return fixed && digestOf(fixed) === recorded['op-restart-digest'] ? 'reload' : 'restart';
  }
}

function numberIn(text: string | undefined): number {
  const number = Number(text);
  return Number.isFinite(number) ? number : 0;
}
