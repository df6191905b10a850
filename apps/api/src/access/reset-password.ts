import { text } from 'node:stream/consumers';
import { runChore } from '../chores/run-chore';
import type { Config } from '../config/config';

/** The way back in for somebody who is locked out, open to whoever can read Berth's data. */
export async function resetPassword(config: Config, user: string): Promise<void> {
  const path = await runChore(config, ['passwordLink', user.toLowerCase()], text);
  console.log(`Choose a new password for ${user} at ${config.origin()}${path}`);
}
