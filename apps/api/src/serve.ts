import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { OneTimeLinks } from './access/users/one-time-links';
import { openBerth } from './berth';
import type { Config } from './config/config';
import { SetupError } from './config/setup-error';

/** Serves until SIGINT or SIGTERM, then finishes the requests in flight. */
export async function serve(config: Config): Promise<void> {
  const { app, close } = await openBerth(config);
  try {
    await app.listen(config.port, config.host).catch((error: Error) => {
      throw new SetupError(`Cannot listen where BERTH_HOST and BERTH_PORT say: ${error.message}`);
    });
    const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    const { port } = app.getHttpServer().address() as AddressInfo;
    const links = app.get(OneTimeLinks);
    if (await links.setupNeeded()) {
      console.log(`Create the administrator at ${config.origin(port)}${(await links.forSetup()).path}`);
    }
    console.log(`Berth is ready at ${config.origin(port)}`);
    await stopped;
  } finally {
    await close();
  }
}
