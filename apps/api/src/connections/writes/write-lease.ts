import { Refusal } from '@berth/model';
import { LessThan, IsNull, Or, type EntityManager, type FindOptionsWhere } from 'typeorm';
import { ConnectionEntity } from '../connection.entity';

const TERM_MS = 30_000;

export function isBeingWritten({ writingUntil }: ConnectionEntity): boolean {
  return writingUntil !== null && writingUntil > new Date();
}

export function notBeingWritten(): FindOptionsWhere<ConnectionEntity> {
  return { writingUntil: Or(IsNull(), LessThan(new Date())) };
}

/**
 * Runs `work` as the only writer to a live cluster among all processes. A lock would hold the embedded
 * database's one connection for as long as the cluster takes, so this is a lease, which a crash lets run out.
 */
export async function asOnlyWriter<Result>(
  manager: EntityManager,
  clusterId: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const term = (): { writingUntil: Date } => ({ writingUntil: new Date(Date.now() + TERM_MS) });
  const free = { clusterId, ...notBeingWritten() };
  const { affected } = await manager.update(ConnectionEntity, free, term());
  if (!affected)
    throw new Refusal('write-in-progress', 'Another write to the cluster is under way.', {}, 'conflict');

  // A renewal that fails is made up for by the next.
  let renewal: Promise<unknown> = Promise.resolve();
  const timer = setInterval(() => {
    renewal = manager.update(ConnectionEntity, { clusterId }, term()).catch(() => {});
  }, TERM_MS / 3);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await renewal;
    await manager.update(ConnectionEntity, { clusterId }, { writingUntil: null });
  }
}
