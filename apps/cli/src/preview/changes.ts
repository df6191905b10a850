import { importFiles, readRules } from '@berth/formats';
import {
  changeSchema,
  itemsOf,
  listOf,
  Refusal,
  type Change,
  type Cluster,
  type Finding,
  type Manager,
  type Rule,
} from '@berth/model';
import { isEqual } from 'es-toolkit';
import { readText } from '../files';
import type { TypedChange } from './options';

const SWITCH_WORDS = new Map(
  Object.entries({ 1: true, true: true, on: true, 0: false, false: false, off: false }),
);

const RULE_READERS: Record<Manager, (path: string, text: string) => { rules: Rule[]; findings: Finding[] }> =
  {
    proxmox: readRules,
    pacemaker(path, text) {
      const { cluster, findings } = importFiles({ [path]: text });
      if (cluster.manager !== 'pacemaker') throw new Refusal('wrong-manager', `${path} is not a CIB.`);
      return { rules: cluster.rules, findings };
    },
  };

/** Turns what was typed into the API's changes, against the cluster as a step finds it. */
export class ChangeReader {
  /** From the further files that changes name. */
  readonly findings: Finding[] = [];
  private properties: Record<string, string> | undefined;

  constructor(private readonly cluster: Cluster) {}

  async read({ option, value }: TypedChange): Promise<Change[]> {
    const drafts = await this.draft({ option, value });
    return drafts.map((draft, i) => {
      const { data, error } = changeSchema.safeParse(draft);
      if (data) return data;
      const { path, message } = error.issues[0]!;
      const place = [drafts.length > 1 ? `change ${i + 1}` : '', path.join('.')].filter(Boolean).join(', ');
      throw new Refusal('invalid-change', `--${option} ${value}: ${place && `${place}: `}${message}`);
    });
  }

  private async draft({ option, value }: TypedChange): Promise<unknown[]> {
    switch (option) {
      case 'fail':
      case 'maintenance':
      case 'online':
        return [{ op: 'set-node-state', node: value, state: option === 'fail' ? 'offline' : option }];
      case 'reboot':
      case 'shut-down':
        return [{ op: 'shut-down-node', node: value, reboot: option === 'reboot' }];
      case 'start':
      case 'stop': {
        const state = option === 'start' ? 'started' : 'stopped';
        const id = resourceId(this.cluster, value);
        return [
          this.isOutsideHa(id)
            ? { op: 'set-guest-state', id, state }
            : { op: 'set-resource-state', resource: id, state },
        ];
      }
      case 'move':
      case 'fail-start': {
        const [resource, node] = splitPair({ option, value }, 'resource=node');
        const id = resourceId(this.cluster, resource);
        if (option === 'fail-start') return [{ op: 'fail-resource', resource: id, node }];
        return [
          this.isOutsideHa(id) ? { op: 'move-guest', id, node } : { op: 'move-resource', resource: id, node },
        ];
      }
      case 'rules':
        return this.replaceRules(await this.rulesIn(value));
      case 'delete-rule':
        return [{ op: 'delete-rule', id: value }];
      case 'migrate-groups':
        return [{ op: 'migrate-groups' }];
      case 'set':
        return [{ op: 'set-options', options: this.option(...splitPair({ option, value }, 'option=value')) }];
      case 'changes':
        return [parseJson(value, await readText(value))].flat();
    }
  }

  private isOutsideHa(id: string): boolean {
    return itemsOf(this.cluster, 'guests').some((guest) => guest.id === id);
  }

  private async rulesIn(path: string): Promise<Rule[]> {
    const text = await readText(path);
    const { rules, findings } = RULE_READERS[this.cluster.manager](path, text);
    this.findings.push(...findings);
    return rules;
  }

  private replaceRules(rules: Rule[]): Change[] {
    const old = new Map<string, Rule>(this.cluster.rules.map((rule) => [rule.id, rule]));
    const kept = new Set(rules.map(({ id }) => id));
    return [
      ...[...old.keys()].filter((id) => !kept.has(id)).map((id): Change => ({ op: 'delete-rule', id })),
      ...rules
        .filter((rule) => !isEqual(rule, old.get(rule.id)))
        .map((rule): Change => ({ op: 'put-rule', rule })),
    ];
  }

  private option(name: string, text: string): object {
    const { manager, options } = this.cluster;
    switch (manager) {
      case 'pacemaker':
        // The change replaces all properties, so it must hold those of an earlier --set too.
        this.properties = { ...(this.properties ?? options.properties), [name]: text };
        return { properties: this.properties };
      case 'proxmox': {
        const kind = typeof (options as Record<string, unknown>)[name];
        if (kind === 'boolean') return { [name]: SWITCH_WORDS.get(text) ?? text };
        return { [name]: kind === 'number' ? Number(text) : text };
      }
    }
  }
}

/** On Proxmox a resource also goes by its bare number, or by the name of its guest. */
export function resourceId(cluster: Cluster, given: string): string {
  if (cluster.manager !== 'proxmox') return given;
  const guests = [...cluster.resources, ...cluster.guests];
  const byId = guests.find(({ id }) => id === given || id.slice(3) === given);
  const ids = (byId ? [byId] : guests.filter(({ name }) => name === given)).map(({ id }) => id);
  if (ids.length > 1)
    throw new Refusal('ambiguous-name', `${listOf(ids)} are all named "${given}". Give the id.`);
  return ids[0] ?? given;
}

function splitPair({ option, value }: TypedChange, form: string): [string, string] {
  const [, left, right] = /^([^=]+)=(.+)$/.exec(value) ?? [];
  if (!left || !right) throw new Refusal('invalid-change', `--${option} takes ${form}, not "${value}".`);
  return [left, right];
}

function parseJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    throw new Refusal('invalid-change', `${path} is not valid JSON.`);
  }
}
