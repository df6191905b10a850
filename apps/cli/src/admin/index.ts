import type { Command } from 'commander';
import type * as Server from '../../../api/src/commands';

const VARIABLES = `
Environment:
  BERTH_HOST, BERTH_PORT          where to listen (127.0.0.1, 8480)
  BERTH_DATA_DIR                  the embedded database and generated keys
  DATABASE_URL                    a PostgreSQL server to use instead
  BERTH_ADMIN_TOKEN               an administrator's token, 16 characters or more
  BERTH_SECRET_KEY                the key to stored secrets, instead of a generated one
  BERTH_TLS_CERT, BERTH_TLS_KEY   PEM files, to serve HTTPS
  BERTH_PUBLIC_URL                the address that browsers use, behind a proxy
  BERTH_TRUST_PROXY               that proxy's addresses
  BERTH_OIDC_*                    single sign-on; see docs/single-sign-on.md
  BERTH_RATE_LIMIT                requests a second for each token or user (20000)
  BERTH_LOG_LEVEL                 debug, info, warn, error or silent (info)`;

/** The commands that need Berth's server or its database. */
export function registerAdminCommands(program: Command): void {
  program
    .command('serve')
    .description('serve the API and the dashboard')
    .addHelpText('after', `${VARIABLES}\n\nExample:\n  BERTH_PORT=9000 berth serve`)
    .action(() => withServer((server, config) => server.serve(config)));

  program
    .command('backup')
    .description('write all stored data to a file, while Berth runs or not')
    .argument('<file>', 'the backup to create')
    .addHelpText('after', '\nExample:\n  berth backup berth-$(date +%F).jsonl.gz')
    .action((file: string) => withServer((server, config) => server.backUp(config, file)));

  program
    .command('restore')
    .description('load a backup, while Berth is stopped')
    .argument('<file>', 'a backup from this release or an earlier one')
    .option('--replace', 'discard the data that is there now')
    .option('--without-key', 'go on although the key to the stored secrets is lost')
    .addHelpText(
      'after',
      '\nExample:\n  DATABASE_URL=postgres://berth@localhost/berth berth restore berth.jsonl.gz',
    )
    .action((file: string, options: Parameters<typeof Server.restore>[2]) =>
      withServer((server, config) => server.restore(config, file, options)),
    );

  program
    .command('reset-password')
    .description('print a one-time link at which a user chooses a new password')
    .argument('<user>')
    .addHelpText('after', '\nExample:\n  berth reset-password admin')
    .action((user: string) => withServer((server, config) => server.resetPassword(config, user)));
}

/** Loads the server only now, so that the offline commands start quickly. */
async function withServer(
  action: (server: typeof Server, config: Server.Config) => Promise<void>,
): Promise<void> {
  const server = await import('../../../api/src/commands');
  try {
    await action(server, new server.Config(process.env));
  } catch (error) {
    // An error from a system call names its file and cause, and is the operator's to put right too.
    if (!(error instanceof server.SetupError || (error instanceof Error && 'syscall' in error))) throw error;
    console.error(error.message);
    process.exitCode = 2;
  }
}
