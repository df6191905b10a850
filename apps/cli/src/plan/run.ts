import { writeFile } from 'node:fs/promises';
import { createInterface } from 'node:readline/promises';
import { countOf, Refusal } from '@berth/model';
import { EXIT } from '../exit-codes';
import { exitWith, findingLine } from '../findings';
import { print, printJson } from '../terminal';
import { applyPlan, makePlan, readPlan, type Plan, type SavedPlan } from './plan';
import { describePlan } from './text';

export interface PlanOptions {
  out?: string;
  strict?: boolean;
  json?: boolean;
}

export interface ApplyOptions {
  plan?: string;
  yes?: boolean;
  comment?: string;
}

export function planCommand(
  cluster: string,
  file: string,
  { out, strict, json }: PlanOptions,
): Promise<void> {
  return exitWith(async () => {
    const plan = await makePlan(cluster, file);
    const { saved, findings, preview } = plan;
    if (json) printJson({ cluster, revision: saved.revision, changes: saved.changes, findings, ...preview });
    else show(plan);
    if (out !== undefined) await save(saved, out);
    const mayBeWorse = preview?.impact.effect === 'worse' || preview?.impact.effect === 'unknown';
    return preview?.objection || (strict && mayBeWorse) ? EXIT.problems : EXIT.ok;
  }, json);
}

function show(plan: Plan): void {
  print(plan.findings.filter(({ severity }) => severity !== 'info').map(findingLine), process.stderr);
  print(describePlan(plan));
}

async function save(plan: SavedPlan, path: string): Promise<void> {
  await writeFile(path, `${JSON.stringify(plan, null, 2)}\n`).catch((error: Error) => {
    throw new Refusal('unwritable-file', `Cannot save the plan: ${error.message}.`);
  });
}

export function applyCommand(
  cluster: string | undefined,
  file: string | undefined,
  options: ApplyOptions,
): Promise<void> {
  return exitWith(async () => {
    if (options.plan !== undefined && cluster === undefined)
      return apply(await readPlan(options.plan), options);
    if (options.plan !== undefined || cluster === undefined || file === undefined)
      throw new Refusal('invalid-arguments', 'Give either a cluster and a rules file, or --plan.');
    if (!options.yes && !process.stdin.isTTY)
      throw new Refusal('not-confirmed', 'There is no terminal to ask on. Give --plan, or --yes.');
    const plan = await makePlan(cluster, file);
    show(plan);
    if (!plan.preview) return EXIT.ok;
    return plan.preview.objection || !(options.yes || (await confirm()))
      ? EXIT.problems
      : apply(plan.saved, options);
  });
}

async function confirm(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question('\nApply this? Type yes: ').catch(() => ''), closed]);
  terminal.close();
  const isConfirmed = answer.trim().toLowerCase() === 'yes';
  if (!isConfirmed) print(['Nothing was applied.']);
  return isConfirmed;
}

async function apply(plan: SavedPlan, { comment }: ApplyOptions): Promise<number> {
  if (plan.changes.length === 0) {
    print(['The plan has nothing to apply.']);
    return EXIT.ok;
  }
  try {
    const { revision } = await applyPlan(plan, comment);
    print([`Applied ${countOf(plan.changes.length, 'change')}. ${plan.cluster} is at revision ${revision}.`]);
    return EXIT.ok;
  } catch (error) {
    if (!(error instanceof Refusal) || error.kind !== 'conflict') throw error;
    print([`error: ${error.message}`], process.stderr);
    return EXIT.problems;
  }
}
