import { listOf } from '@berth/model';
import { isEqual, mapValues, omit } from 'es-toolkit';
import { z } from 'zod';
import { LiveFailure } from '../client/failure';
import type { NodeClient, WireRequest } from '../client/node-client';
import { listSchema, optionsSchema, type Configuration, type Entry } from '../read/replies';
import { STALE_DIGEST } from '../wire/wire-error';
import { ID_KEY, OPTION_KEYS, type HaList } from '../wire/params';
import { isMove, type Call } from './action';
import type { Expectation } from './expectation';

const blockedMoveSchema = z.object({ 'blocking-resources': z.array(z.object({ sid: z.string() })).min(1) });

const servicesSchema = z.object({
  manager_status: z
    .object({
      service_status: z
        .record(
          z.string(),
          z.object({ node: z.string(), state: z.string(), running: z.unknown().optional() }),
        )
        .optional(),
    })
    .nullish(),
});

/** Stands for an entry that was just written, and is taken as it comes back. */
const OURS = Symbol('ours');

/**
 * Sends calls one at a time, and stops as soon as someone else changes what it is writing to.
 * Only an edit takes a digest, and every write changes it, so each call begins with a read.
 */
export class CallSender {
  readonly applied: Call[] = [];
  /** A call that went out and got no answer. It may have been applied, or may still be. */
  unanswered: Call | undefined;
  private readonly expected: Record<HaList | 'options', Map<string, unknown>>;

  constructor(
    private readonly client: NodeClient,
    { options, resources, rules, groups }: Configuration,
  ) {
    this.expected = {
      options: new Map(Object.entries(options)),
      resources: byId('resources', resources),
      rules: byId('rules', rules ?? []),
      groups: byId('groups', groups ?? []),
    };
  }

  async send(call: Call): Promise<void> {
    const digest = isMove(call) ? undefined : await this.checkForDrift(call.on);
    const request = requestOf(call);
    const params = { ...request.params, ...(call.verb === 'update' && digest && { digest }) };
    const reply = await this.client.send({ ...request, params }).catch((failure: LiveFailure) => {
      // From 502 on, the status is that of a proxy which lost the answer.
      if (failure.status === undefined || failure.status > 501) this.unanswered = call;
      if (!failure.message.includes(STALE_DIGEST)) throw failure;
      throw new LiveFailure('drift', `Someone else changed the ${call.on} at the same moment.`);
    });

    const blockers = blockedMoveSchema.safeParse(reply).data?.['blocking-resources'].map(({ sid }) => sid);
    if (blockers) throw new LiveFailure('refused', `Proxmox says that ${listOf(blockers)} blocks the move.`);
    this.applied.push(call);
    if (call.on === 'options') for (const key of OPTION_KEYS) this.expected.options.set(key, OURS);
    else if (!isMove(call)) this.expected[call.on].set(call.id, OURS);
  }

  /** The first that the manager does not report yet. No call changes a node or the fencing, so only resources count. */
  async firstUnmet(expectations: readonly Expectation[]): Promise<Expectation | undefined> {
    const { manager_status } = await this.client.get('/cluster/ha/status/manager_status', servicesSchema);
    return expectations.find((expected) => {
      if (expected.of !== 'resource') return false;
      const { node, state, running } = manager_status?.service_status?.[expected.id] ?? {};
      if (state === 'error' && expected.state !== 'disabled')
        throw new LiveFailure('refused', `${expected.id} has gone into error on ${node}.`);
      const isAtRest = expected.state === 'started' ? state === 'started' && running : state === 'stopped';
      return !isAtRest || (expected.node ?? node) !== node;
    });
  }

  /** Counts the unanswered call as applied if a later read shows that its entry has changed. */
  confirmUnanswered({ options, ...lists }: Configuration): void {
    const call = this.unanswered;
    if (!call || isMove(call)) return;
    const landed =
      call.on === 'options'
        ? !isEqual(this.expected.options, new Map(Object.entries(options)))
        : !isEqual(this.expected[call.on].get(call.id), byId(call.on, lists[call.on] ?? []).get(call.id));
    if (!landed) return;
    this.applied.push(call);
    this.unanswered = undefined;
  }

  /** Gives the file's present digest. */
  private async checkForDrift(on: Call['on']): Promise<string | undefined> {
    if (on === 'options') {
      this.expect(on, new Map(Object.entries(await this.client.get('/cluster/options', optionsSchema))));
      return undefined;
    }
    const entries = await this.client.get(`/cluster/ha/${on}`, listSchema);
    this.expect(on, byId(on, entries));
    return z.string().safeParse(entries[0]?.digest).data;
  }

  private expect(on: Call['on'], found: Map<string, unknown>): void {
    const expected = this.expected[on];
    const changed = [...new Set([...expected.keys(), ...found.keys()])].filter(
      (id) => expected.get(id) !== OURS && !isEqual(expected.get(id), found.get(id)),
    );
    if (changed.length > 0)
      throw new LiveFailure('drift', `Someone else has just changed ${listOf(changed)}.`);
    this.expected[on] = found;
  }
}

/** Entries without what changes by itself, such as the order of a group's nodes. */
function byId(list: HaList, entries: Entry[]): Map<string, unknown> {
  const settled = (entry: Entry): unknown =>
    mapValues(omit(entry, ['digest', 'order', 'errors']), (value, key) =>
      key === 'nodes' || key === 'resources' ? String(value).split(',').sort() : value,
    );
  return new Map(entries.map((entry) => [String(entry[ID_KEY[list]]), settled(entry)]));
}

function requestOf(call: Call): WireRequest {
  const { params } = call;
  if (call.on === 'options') return { method: 'PUT', path: '/cluster/options', params };
  const list = `/cluster/ha/${call.on}`;
  const item = `${list}/${encodeURIComponent(call.id)}`;
  switch (call.verb) {
    case 'create':
      return { method: 'POST', path: list, params: { [ID_KEY[call.on]]: call.id, ...params } };
    case 'update':
      return { method: 'PUT', path: item, params };
    case 'delete':
      return { method: 'DELETE', path: item, params };
    default:
      return { method: 'POST', path: `${item}/${call.verb}`, params };
  }
}
