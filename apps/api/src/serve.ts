import type { AddressInfo } from 'node:net';
import { OneTimeLinks } from './access/users/one-time-links';
import { openBerth } from './berth';
import type { Config } from './config/config';
import { SetupError } from './config/setup-error';
import { prepareDrain } from './http/drain';

/** Serves until SIGINT or SIGTERM, then finishes the requests under way. */
export async function serve(config: Config): Promise<void> {
  const { app, close } = await openBerth(config);
  const drain = prepareDrain(app.getHttpServer());
  // The listeners stay, because a terminal's Ctrl-C arrives twice when npm passes it on.
  const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  try {
    await app.listen(config.port, config.host).catch((error: Error) => {
      throw new SetupError(`Cannot listen where BERTH_HOST and BERTH_PORT say: ${error.message}`);
    });
    const origin = config.origin((app.getHttpServer().address() as AddressInfo).port);
    const links = app.get(OneTimeLinks);
    if (await links.setupNeeded()) {
      console.log(`Create the administrator at ${origin}${(await links.forSetup()).path}`);
    }
    console.log(`Berth is ready at ${origin}`);
    await stopped;
  } finally {
    drain();
    await close();
  }
}
