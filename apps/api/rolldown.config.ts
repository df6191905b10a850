import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { defineConfig, type Plugin, type RolldownOptions } from 'rolldown';
import { thirdPartyLicences } from './build/licences';

const root = join(import.meta.dirname, '../..');
const swaggerUi = join(root, 'node_modules/swagger-ui-dist');
const commander = join(root, 'node_modules/commander');
const source = join(root, 'apps/api/src');

const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as {
  dependencies: Record<string, string>;
};

/** What Nest and `pg` load only for features that Berth does not use. */
const UNUSED_PEERS = [
  /^@nestjs\/(microservices|websockets|platform-express)/,
  /^@fastify\/(view|multipart)$/,
  /^(class-validator|class-transformer|file-type|pg-native)/,
];

const workers = readdirSync(source, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.worker.ts'))
  .map((file) => [`server/${basename(file, '.ts')}`, join(source, file)] as const);

/** Ships Swagger UI beside its page, so that the reference loads nothing from another host. */
const apiReference: Plugin = {
  name: 'api-reference',
  buildStart() {
    const page = ['index.html', 'start.js'].map((file) => join(root, 'apps/api/reference', file));
    const assets = ['swagger-ui-bundle.js', 'swagger-ui-bundle.js.LICENSE.txt', 'swagger-ui.css'].map(
      (file) => join(swaggerUi, file),
    );
    for (const file of [...page, ...assets]) {
      this.emitFile({ type: 'asset', fileName: `reference/${basename(file)}`, source: readFileSync(file) });
    }
  },
};

const shared = {
  cwd: root,
  platform: 'node',
  tsconfig: join(root, 'tsconfig.json'),
  external: [...Object.keys(dependencies), ...UNUSED_PEERS],
  checks: { pluginTimings: false },
} satisfies RolldownOptions;

const output = { dir: join(root, 'dist'), comments: false };

const server: RolldownOptions = {
  ...shared,
  input: {
    'server/commands': join(source, 'commands.ts'),
    'server/write-openapi': join(source, 'openapi/write-openapi.ts'),
    ...Object.fromEntries(workers),
  },
  plugins: [apiReference, thirdPartyLicences('server/THIRD-PARTY-LICENSES.txt', [swaggerUi, commander])],
  output: { ...output, chunkFileNames: 'server/[name].js', keepNames: true },
};

/** Points the command at the server's own bundle. */
const builtServer: Plugin = {
  name: 'built-server',
  resolveId: {
    filter: { id: /\/api\/src\/commands$/ },
    handler: () => ({ id: './server/commands.js', external: true }),
  },
};

/** Bundled apart, so that it loads only as much of Zod and of the libs as it uses. */
const command: RolldownOptions = {
  ...shared,
  input: { berth: join(root, 'apps/cli/src/main.ts') },
  plugins: [builtServer],
  treeshake: { moduleSideEffects: [{ test: /[\\/]libs[\\/]\w+[\\/]src[\\/]/, sideEffects: false }] },
  output: { ...output, chunkFileNames: 'server/berth-[name].js' },
};

export default defineConfig([server, command]);
