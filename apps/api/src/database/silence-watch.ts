import type pg from 'pg';

const INTERVAL_MS = 1000;

/**
 * A server that vanishes without closing its sockets would leave queries waiting for ever. While a
 * connection stays busy, this asks whether the server still takes new ones, and cuts the busy ones if not.
 * A query that is merely slow is left alone.
 */
export function watchForSilence(pool: pg.Pool, probe: () => pg.Client): void {
  const busySince = new Map<pg.PoolClient, number>();
  pool.on('acquire', (client) => busySince.set(client, Date.now()));
  pool.on('release', (_, client) => busySince.delete(client));

  const check = async (): Promise<void> => {
    const isStuck = [...busySince.values()].some((since) => Date.now() - since > INTERVAL_MS);
    // One timeout can be this process's own fault, if its event loop was held up.
    if (isStuck && (await isSilent(probe())) && (await isSilent(probe()))) {
      for (const client of busySince.keys()) (client as unknown as pg.Client).connection.stream.destroy();
    }
    if (!pool.ending) timer.refresh();
  };
  const timer = setTimeout(() => void check(), INTERVAL_MS).unref();
}

async function isSilent(client: pg.Client): Promise<boolean> {
  try {
    await client.on('error', () => {}).connect();
    void client.end();
    return false;
  } catch (error) {
    // An error with an SQL state, such as "too many clients", is an answer.
    return !('severity' in (error as object));
  }
}
