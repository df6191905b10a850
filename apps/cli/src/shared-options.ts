import { InvalidArgumentError, type Command } from 'commander';

export interface SharedOptions {
  json?: boolean;
  now?: Date;
}

/** A command that works on a cluster's files, with no server. */
export function offlineCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .argument(
      '<files...>',
      "the cluster's files, an archive or folders that hold them, or - for standard input",
    )
    .option('--json', 'print JSON instead of text')
    .option('--now <time>', "the time for Pacemaker's date rules, such as 2027-01-31T02:00Z", parseTime);
}

function parseTime(text: string): Date {
  const time = new Date(text);
  if (!/^\d{4}-\d\d-\d\d/.test(text) || Number.isNaN(time.getTime())) {
    throw new InvalidArgumentError('Write it as 2027-01-31T02:00Z.');
  }
  return time;
}
