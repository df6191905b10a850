import type { Command } from 'commander';
import type { TimelineOptions } from './run';

const AFTERWORD = `
Give the inputs of every node that was the DC. Times are in UTC.

Examples:
  berth timeline /var/lib/pacemaker/pengine
  berth timeline report.tar.bz2 --resource web
  berth preview pengine/pe-input-20.bz2 --explain web    try things from one moment`;

export function registerTimeline(program: Command): void {
  program
    .command('timeline')
    .description('tell what a Pacemaker cluster did, and why, from its scheduler inputs')
    .argument('<files...>', 'pe-input files, folders that hold them, or the archive of crm_report')
    .option('--resource <id>', 'follow one resource, group or clone')
    .option('--all', 'also show the quiet transitions')
    .option('--json', 'print JSON instead of text')
    .addHelpText('after', AFTERWORD)
    .action(async (paths: string[], options: TimelineOptions) => {
      const { timelineCommand } = await import('./run');
      await timelineCommand(paths, options);
    });
}
