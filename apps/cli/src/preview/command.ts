import type { Command } from 'commander';
import { offlineCommand } from '../shared-options';
import { CHANGE_OPTIONS, type PreviewOptions, type TypedChange } from './options';

const AFTERWORD = `
Changes may be repeated, and take effect together unless --then stands between them.
A Proxmox resource is vm:110, 110 or the name of its guest.

Examples:
  berth preview cluster/ --fail pve2
  berth preview cluster/ --maintenance pve1 --then --online pve1
  berth preview cluster/ --reboot pve1 --then --online pve1
  berth preview cluster/ --rules new.cfg --json
  berth preview cluster/ --fail pve1 --explain vm:110
  cibadmin --query | berth preview - --maintenance node2

Exit codes:
  0  the preview was made
  1  with --exit-code: it shows trouble, or Berth cannot vouch for it
  2  the files or the arguments are wrong`;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function registerPreview(program: Command): void {
  const steps: TypedChange[][] = [[]];
  const command = offlineCommand(program, 'preview')
    .description('show what the cluster would do after some changes')
    .addHelpText('after', AFTERWORD);

  // Commander gathers values by option. Listening keeps the order between options too.
  command.optionsGroup('Changes:');
  for (const [option, [argument, description]] of Object.entries(CHANGE_OPTIONS)) {
    command
      .option(`--${option} ${argument}`.trim(), description)
      .on(`option:${option}`, (value: string = '') => steps.at(-1)!.push({ option, value } as TypedChange));
  }
  command
    .option('--then', 'let the cluster settle before the changes that follow')
    .on('option:then', () => steps.push([]))
    .option('--no-agents', 'on Pacemaker, one scheduler run for each step, as in crm_simulate')
    .optionsGroup('Output:')
    .option('--explain <resource>', "give every node's score or refusal for a resource", collect)
    .option('--where <resource>', 'list the nodes that a resource could be moved to', collect)
    .option('--placement', 'list every resource with its node')
    .option('--exit-code', 'exit with 1 if the preview shows trouble')
    .action(async (paths: string[], options: PreviewOptions) => {
      const { previewCommand } = await import('./run');
      await previewCommand(paths, steps, options);
    });
}
