import { InvalidArgumentError, Option, type Command } from 'commander';
import { offlineCommand } from '../shared-options';
import type { CheckOptions } from './run';

const MOST_FAILURES = 16;

const AFTERWORD = `
The check fails if Proxmox would read a file differently from how it is meant,
if the manager would drop a rule, or if it would never stop moving resources.

Examples:
  berth check rules.cfg resources.cfg
  berth check cluster/ --survive 1
  berth check new/ --survive 1 --baseline old/ --markdown
  berth check cib.xml --strict --json

Exit codes:
  0  the check passed
  1  the check failed
  2  the files or the arguments are wrong`;

export function registerCheck(program: Command): void {
  offlineCommand(program, 'check')
    .description("check a cluster's configuration, as a gate before it goes live")
    .option(
      '--survive <failures>',
      'also fail unless everything runs after any that many nodes die',
      parseFailures,
    )
    .option('--guests-run-anywhere', 'state that what the files leave out keeps no guest off any node')
    .option(
      '--accept <file>',
      'resources that may be down with their node: on each line an id and the reason',
    )
    .option('--baseline <files...>', 'fail only on what is worse than in these files')
    .addOption(new Option('--markdown', 'print Markdown, as for a pull request').conflicts('json'))
    .option('--strict', 'also fail on warnings')
    .addHelpText('after', AFTERWORD)
    .action(async (paths: string[], options: CheckOptions) => {
      const { checkCommand } = await import('./run');
      await checkCommand(paths, options);
    });
}

function parseFailures(text: string): number {
  const failures = Number(text);
  if (Number.isInteger(failures) && failures >= 1 && failures <= MOST_FAILURES) return failures;
  throw new InvalidArgumentError(`Give a number of nodes from 1 to ${MOST_FAILURES}.`);
}
