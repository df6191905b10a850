import { testsOf, type Condition } from './condition';
import type { PacemakerCluster } from './cluster';
import type { PacemakerRule } from './rule';
import { parseBoolean } from './values';

// Which values of a CIB every user may read. Any other could be a password, wherever it stands.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

const CLUSTER_PROPERTIES = words(`
  batch-limit cluster-delay cluster-infrastructure cluster-ipc-limit cluster-name cluster-recheck-interval
  concurrent-fencing dc-deadtime dc-version election-timeout enable-acl enable-startup-probes fence-reaction
  have-watchdog join-finalization-timeout join-integration-timeout last-lrm-refresh load-threshold
  maintenance-mode migration-limit no-quorum-policy node-action-limit node-health-base node-health-green
  node-health-red node-health-strategy node-health-yellow pe-error-series-max pe-input-series-max
  pe-warn-series-max placement-strategy priority-fencing-delay remove-after-stop shutdown-escalation
  shutdown-lock shutdown-lock-limit start-failure-is-fatal startup-fencing stonith-action stonith-enabled
  stonith-max-attempts stonith-timeout stonith-watchdog-timeout stop-all-resources stop-orphan-actions
  stop-orphan-resources symmetric-cluster transition-delay`);

const META_ATTRIBUTES = words(`
  clone-max clone-min clone-node-max container container-attribute-target description failure-timeout
  interval interval-origin master-max master-node-max migration-threshold multiple-active on-fail priority
  promoted-max promoted-node-max provides remote-addr remote-connect-timeout remote-node remote-port requires
  resource-stickiness restart-type role start-delay target-role timeout timestamp-format node-pending-timeout`);

const NODE_STATE =
  /^(standby|maintenance|shutdown|terminate|site-name|#health.*|(master|fail-count|last-failure)-.*)$/;

/** Where a node stands, what it is, and what replication agents say of it. */
const DESCRIPTIVE = words(`
  arch az building chassis class cpu datacenter dc domain env environment feed floor gpu group hall kernel kind
  location model os pdu pool power rack region role roles room row site state status switch tier type version
  zone`);

const CREDENTIAL =
  /pass(?!through)|pwd|secret|token|key|cred|community|auth|login|user|(^|[^a-z])(pw|pin|psk)($|[^a-z])/i;

/** A number, a version, a duration, or a label too short to be a password. */
const SIMPLE_VALUE = /^([+-]?(INFINITY|\d{1,12}(\.\d{1,4}){0,3})\s*(ms|s|sec|m|min|h|hr)?|[\w.-]{0,5})$/i;

export const isClusterProperty = (name: string): boolean => CLUSTER_PROPERTIES.has(name);

/** Whether Pacemaker acts on a node attribute of this name, with no rule that tests it. */
export const isNodeStateAttribute = (name: string): boolean => NODE_STATE.test(name);

function isPacemakerName(name: string): boolean {
  return CLUSTER_PROPERTIES.has(name) || META_ATTRIBUTES.has(name) || NODE_STATE.test(name);
}

/** What a user types into Berth is shown, unless this holds. */
export function isCredential(name: string, value: string): boolean {
  return CREDENTIAL.test(name) && !isPacemakerName(name) && parseBoolean(value) === undefined;
}

/** What comes from a file is hidden, unless this holds or a rule tests it. It never holds for an agent's parameter. */
export function isHarmless(name: string, value: string): boolean {
  if (isPacemakerName(name)) return true;
  if (isCredential(name, value)) return false;
  return SIMPLE_VALUE.test(value) || DESCRIPTIVE.has(/([a-z]*)\d*$/.exec(name.toLowerCase().slice(-32))![1]!);
}

/** The names whose values decide scores, and so cannot be kept from someone who may preview. */
export class TestedNames {
  readonly parameters = new Set<string>();
  private readonly values = new Set<string>();
  /** Of the names in which `%1` stands for a part of a resource's id: the start and the end. */
  private readonly patterns: [string, string][] = [];

  constructor(rules: readonly PacemakerRule[], conditions: readonly Condition[] = []) {
    for (const condition of conditions) this.addCondition(condition);
    for (const rule of rules) {
      if (rule.type === 'scored-colocation') this.add(rule.nodeAttribute);
      if (rule.type !== 'scored-location') continue;
      for (const { scoreAttribute, when } of rule.clauses ?? []) {
        this.add(scoreAttribute);
        this.addCondition(when);
      }
    }
  }

  static in({ rules, nodes, resources, options }: PacemakerCluster): TestedNames {
    const blocks = [...nodes, ...resources, options].flatMap(({ blocks = [] }) => blocks);
    return new TestedNames(
      rules,
      blocks.flatMap(({ when }) => when ?? []),
    );
  }

  get isEmpty(): boolean {
    return this.values.size + this.patterns.length === 0;
  }

  /** Whether it is a node attribute or a meta attribute that is tested. */
  has(name: string): boolean {
    return (
      this.values.has(name) ||
      this.patterns.some(([start, end]) => name.startsWith(start) && name.endsWith(end))
    );
  }

  private addCondition(condition: Condition): void {
    for (const test of testsOf(condition)) {
      if (test.test !== 'attribute' || test.operation.endsWith('defined')) continue;
      this.add(test.attribute);
      if (test.valueSource === 'meta') this.add(test.value);
      if (test.valueSource === 'param' && test.value) this.parameters.add(test.value);
    }
  }

  private add(name: string | undefined): void {
    const parts = name?.split(/%\d/) ?? [];
    if (parts.length > 1) this.patterns.push([parts[0]!, parts.at(-1)!]);
    else if (name) this.values.add(name);
  }
}
