#!/usr/bin/env node
import { COLLECTING } from '@berth/model';
import { Command } from 'commander';
import { version } from '../../../package.json' with { type: 'json' };
import { registerAdminCommands } from './admin';
import { registerCheck } from './check/command';
import { EXIT } from './exit-codes';
import { registerPlanAndApply } from './plan/command';
import { registerPreview } from './preview/command';
import { harmless, print } from './terminal';
import { registerTimeline } from './timeline/command';

const EXAMPLES = `
Examples:
  berth serve                           open the dashboard and the API
  berth preview cluster/ --fail pve2    see where everything would go
  berth check cluster/ --survive 1      gate a configuration kept in git

Run "berth <command> --help" for its options and exit codes.`;

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const program = new Command('berth')
  .description(
    'Manage HA placement rules, and preview where Proxmox VE or Pacemaker would move every service.',
  )
  .version(version)
  .addHelpText('after', EXAMPLES)
  .configureOutput({ outputError: (text, write) => write(text.split('\n').map(harmless).join('\n')) })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.ok : EXIT.badInput));

registerPreview(program);
registerCheck(program);
registerPlanAndApply(program);
registerTimeline(program);
program
  .command('collect')
  .description("print the command that packs a Proxmox VE cluster's files, with no secret, into one archive")
  .addHelpText(
    'after',
    '\nExample:\n  berth collect | ssh root@pve1 sh && scp root@pve1:berth-cluster.tar.gz .',
  )
  .action(() => print(COLLECTING.proxmox.command.split('\n')));
registerAdminCommands(program);
await program.parseAsync();
