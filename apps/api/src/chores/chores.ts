import type { DataSource } from 'typeorm';
import { OneTimeLinks } from '../access/users/one-time-links';
import { dump } from '../backup/dump';

type Chore = (database: DataSource, argument: string) => AsyncIterable<string>;

/** What the `berth` command does with the database, whether or not a server is running on it. */
export const CHORES = {
  dump,
  async *passwordLink(database, user) {
    yield (await new OneTimeLinks(database).forPassword(user)).path;
  },
} satisfies Record<string, Chore>;

export type ChoreName = keyof typeof CHORES;

export const doChore = (name: ChoreName, database: DataSource, argument: string): AsyncIterable<string> =>
  (CHORES[name] as Chore)(database, argument);
