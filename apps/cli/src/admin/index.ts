import type { Command } from 'commander';
import type * as ServerCommands from '../../../api/src/commands';

/** The commands that need Berth's server or its database. */
export function registerAdminCommands(program: Command): void {
  program
    .command('serve')
    .description('serve the API and the dashboard')
    .action(() => withServer((server, config) => server.serve(config)));
}

/** Loads the server only now, so that the offline commands start quickly. */
async function withServer(
  action: (server: typeof ServerCommands, config: ServerCommands.Config) => Promise<void>,
): Promise<void> {
  const server = await import('../../../api/src/commands');
  try {
    await action(server, new server.Config(process.env));
  } catch (error) {
    if (!(error instanceof server.SetupError)) throw error;
    console.error(error.message);
    process.exitCode = 2;
  }
}
