import type { Command } from 'commander';
import type { ApplyOptions, PlanOptions } from './run';

const RULES_FILE = "a rules.cfg, or a CIB with the constraints; it replaces all of the cluster's rules";

const VARIABLES = `
Environment:
  BERTH_URL     the running Berth (http://127.0.0.1:8480)
  BERTH_TOKEN   a token: a viewer's to plan, an operator's to apply`;

const PLAN_AFTERWORD = `${VARIABLES}

Examples:
  berth plan shop rules.cfg --out plan.json
  berth apply --plan plan.json --comment "Pull request 41"

Exit codes:
  0  the plan was made
  1  Berth would refuse it; with --strict, also if it may make the cluster less resilient
  2  the file, the arguments or the connection are wrong`;

const APPLY_AFTERWORD = `${VARIABLES}

Examples:
  berth apply shop rules.cfg
  berth apply --plan plan.json --comment "Pull request 41"

Exit codes:
  0  it was applied, or there was nothing to apply
  1  it was not applied: the cluster has changed, Berth would refuse it, or you said no
  2  the file, the arguments or the connection are wrong, or the write failed`;

export function registerPlanAndApply(program: Command): void {
  program
    .command('plan')
    .description("show what a rules file would change in a running Berth's cluster")
    .argument('<cluster>', "the cluster's name in Berth")
    .argument('<file>', RULES_FILE)
    .option('--out <file>', 'save the plan, for "berth apply --plan"')
    .option('--strict', 'also fail unless the cluster stays as resilient')
    .option('--json', 'print JSON instead of text')
    .addHelpText('after', PLAN_AFTERWORD)
    .action(async (cluster: string, file: string, options: PlanOptions) => {
      await (await import('./run')).planCommand(cluster, file, options);
    });

  program
    .command('apply')
    .description('apply a saved plan, or plan a rules file and ask')
    .argument('[cluster]', "the cluster's name in Berth")
    .argument('[file]', RULES_FILE)
    .option('--plan <file>', 'apply exactly this plan, or refuse if the cluster has changed')
    .option('--yes', 'do not ask')
    .option('--comment <text>', 'why, for the history')
    .addHelpText('after', APPLY_AFTERWORD)
    .action(async (cluster: string | undefined, file: string | undefined, options: ApplyOptions) => {
      await (await import('./run')).applyCommand(cluster, file, options);
    });
}
