import { unreadable } from '@berth/formats';
import {
  changeSchema,
  clusterNameSchema,
  isProxmoxRule,
  Refusal,
  type Change,
  type Cluster,
  type ClusterState,
  type Finding,
  type Objection,
  type Results,
  type Rule,
  type StepResult,
} from '@berth/model';
import type { Impact } from '@berth/planning';
import { isEqual } from 'es-toolkit';
import { z } from 'zod';
import { readText } from '../files';
import { ChangeReader } from '../preview/changes';
import { callCluster } from './api';

/** Findings by which a rule would say something else than its author wrote. */
const LOSSES = new Set(['invalid-value', 'repeated-key', 'repeated-id', 'skipped-line']);

const savedPlanSchema = z.object({
  'berth-plan': z.literal(1),
  cluster: clusterNameSchema,
  revision: z.int(),
  changes: z.array(changeSchema.refine(({ op }) => op === 'put-rule' || op === 'delete-rule')),
  /** What was reviewed. A revision alone would not tell a cluster from a later one of its name. */
  effect: z.unknown(),
});
export type SavedPlan = z.infer<typeof savedPlanSchema>;

export interface Plan {
  saved: SavedPlan;
  before: Cluster;
  findings: Finding[];
  /** Absent if the cluster has the file's rules already. */
  preview?: { result: StepResult; impact: Impact; objection: Objection | undefined };
}

export const hasChanged = (cluster: string): Refusal =>
  new Refusal(
    'stale-plan',
    `${cluster} has changed since the plan was made. Nothing was applied. Plan again.`,
    {},
    'conflict',
  );

export async function makePlan(cluster: string, file: string): Promise<Plan> {
  const { cluster: before, revision } = await callCluster<ClusterState>(cluster, 'state');
  const reader = new ChangeReader(before);
  const changes = withoutReorderings(await reader.read({ option: 'rules', value: file }), before.rules);
  const { findings } = reader;
  const losses = findings.filter(({ code }) => LOSSES.has(code));
  if (losses.length > 0) throw unreadable(losses.map((finding) => ({ ...finding, severity: 'error' })));

  const saved = { 'berth-plan': 1 as const, cluster, revision, changes, effect: null };
  if (changes.length === 0) return { saved, before, findings };
  const impact = await callCluster<Impact>(cluster, 'resilience/impact', { steps: [{ changes }] });
  // Last, so that its revision vouches for the two answers before it.
  const { result, objection } = await previewOf(saved);
  return {
    saved: { ...saved, effect: effectOf(result) },
    before,
    findings,
    preview: { result, impact, objection },
  };
}

/** Proxmox lists a rule's members in an order of its own. */
function withoutReorderings(changes: Change[], rules: Rule[]): Change[] {
  const sorted = (rule?: Rule) =>
    rule && isProxmoxRule(rule) ? { ...rule, resources: rule.resources.toSorted() } : rule;
  const stored = new Map(rules.map((rule) => [rule.id, rule]));
  return changes.filter(
    (change) => change.op !== 'put-rule' || !isEqual(sorted(change.rule), sorted(stored.get(change.rule.id))),
  );
}

async function previewOf({
  cluster,
  revision,
  changes,
}: SavedPlan): Promise<Pick<Results, 'objection'> & { result: StepResult }> {
  const request = { steps: [{ changes }], include: ['diff', 'changed'] };
  const answer = await callCluster<Results>(cluster, 'preview', request);
  if (answer.revision !== revision) throw hasChanged(cluster);
  return { result: answer.steps[0]!, objection: answer.objection };
}

const effectOf = ({ diff, changed }: StepResult): unknown => ({ rules: diff?.rules, changed });

export async function readPlan(path: string): Promise<SavedPlan> {
  const text = await readText(path);
  try {
    return savedPlanSchema.parse(JSON.parse(text.trim()));
  } catch {
    throw new Refusal('invalid-plan', `${path} is no plan that "berth plan --out" has saved.`);
  }
}

/** Writes the plan, if the cluster is still the one that it was made for. */
export async function applyPlan(plan: SavedPlan, comment: string | undefined): Promise<Results> {
  const { cluster, revision, changes, effect } = plan;
  const { revision: current } = await callCluster<{ revision: number }>(cluster, '');
  if (current !== revision || !isEqual(effectOf((await previewOf(plan)).result), effect))
    throw hasChanged(cluster);
  try {
    return await callCluster<Results>(cluster, 'changes', { changes, revision, comment });
  } catch (error) {
    if (!(error instanceof Refusal) || !['unreachable', 'not-berth'].includes(error.code)) throw error;
    throw new Refusal(error.code, `${error.message} It may have been applied: plan again to see.`);
  }
}
