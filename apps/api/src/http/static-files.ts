import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../package-path';

const PUBLIC = { config: { access: 'public' } } as const;

/** Serves the dashboard at `/` and the API reference at `/api/docs`. */
export async function serveStaticFiles(server: FastifyInstance): Promise<void> {
  const [web, reference] = [packagePath('dist/web'), packagePath('dist/reference')];
  await server.register(fastifyStatic, { root: web, serve: false, suppressWarning: true });

  server.get('/api/docs', PUBLIC, (_, reply) => reply.sendFile('index.html', reference));
  server.get<{ Params: { file: string } }>('/api/docs/:file', PUBLIC, ({ params }, reply) =>
    reply.sendFile(params.file || 'index.html', reference),
  );
  server.get<{ Params: { '*': string } }>('/*', PUBLIC, ({ params: { '*': path } }, reply) => {
    if (/^api2?(\/|$)/.test(path)) return reply.callNotFound();
    // Vite names each asset after its content.
    if (path.startsWith('assets/')) return reply.sendFile(path, { maxAge: '1y', immutable: true });
    // The dashboard's router owns every path but those of top-level files, such as the icon.
    return reply.sendFile(/^[\w-]+\.\w+$/.test(path) ? path : 'index.html');
  });
}
