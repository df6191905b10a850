import { QueryRunnerAlreadyReleasedError, QueryRunnerProviderAlreadyReleasedError } from 'typeorm';

const SOCKET_CODE = /^E(CONN|HOST|NET|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN)/;
/** Connection exception, insufficient resources, shutdown or start-up, and a server demoted to standby. */
const SQL_STATE = /^(08|53|57P0|25006)/;
/** `pg` and TypeORM give these no code. */
const DRIVER_MESSAGE =
  /^(Connection terminated|timeout expired|timeout exceeded when trying to connect|Client has encountered a connection error|Client was closed|Driver not Connected)/;
/** TypeORM releases a transaction's connection when that breaks, and the next statement fails with one of these. */
const RELEASED = [QueryRunnerAlreadyReleasedError, QueryRunnerProviderAlreadyReleasedError];

/** Whether an error says that the database is out of reach, and not that the request or Berth is at fault. */
export function isDatabaseOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  if (RELEASED.some((kind) => error instanceof kind)) return true;
  const { code = '' } = error as NodeJS.ErrnoException;
  return SOCKET_CODE.test(code) || SQL_STATE.test(code) || DRIVER_MESSAGE.test(error.message);
}

export function isDuplicate(error: unknown): boolean {
  return (error as { code?: string }).code === '23505';
}

export function isDiskFull(error: unknown): error is Error {
  return (error as { code?: string } | undefined)?.code === '53100';
}
