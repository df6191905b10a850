import {
  listOf,
  parseDate,
  parseDuration,
  Refusal,
  type Operation,
  type PacemakerResource,
} from '@berth/model';
import { isEqual } from 'es-toolkit';

interface Syntax {
  accepts: (text: string) => boolean;
  expected: string;
}

const oneOf = (...words: string[]): Syntax => ({
  accepts: (text) => words.includes(text),
  expected: `one of ${listOf(words, words.length)}`,
});
const DURATION: Syntax = {
  accepts: (text) => parseDuration(text) !== undefined,
  expected: 'a duration, such as 10s',
};

/** As Pacemaker's schema has them. It rejects a whole CIB for one that is not. */
const SETTINGS = new Map<string, Syntax>([
  ['timeout', DURATION],
  ['role', oneOf('Started', 'Stopped', 'Promoted', 'Unpromoted', 'Master', 'Slave')],
  ['on-fail', oneOf('ignore', 'block', 'demote', 'stop', 'restart', 'standby', 'fence', 'restart-container')],
  ['enabled', oneOf('true', 'false', '1', '0')],
  ['record-pending', oneOf('true', 'false', '1', '0')],
  ['start-delay', DURATION],
  [
    'interval-origin',
    {
      accepts: (text) => parseDate(text) !== undefined || /^\d\d?:\d\d/.test(text),
      expected: 'a date or a time',
    },
  ],
  ['description', { accepts: () => true, expected: 'text' }],
]);

const invalid = (message: string): Refusal => new Refusal('invalid-resource', message);

/** What a resource has already may stay as it is. */
export function checkedOperations(resource: PacemakerResource, given: Operation[]): Operation[] {
  const operations = given.map((operation) => checked(resource, operation));
  const seen = new Map<string, Operation>();
  const isNew = (operation: Operation): boolean =>
    !resource.operations.some((old) => isEqual(old, operation));
  for (const operation of operations) {
    const { name, interval } = operation;
    const key = `${name} ${parseDuration(interval)}`;
    const twin = seen.get(key);
    if (twin && (isNew(twin) || isNew(operation))) {
      throw invalid(
        `${resource.id} has two ${name} operations every ${interval}. Pacemaker tells them apart by their intervals, so change one.`,
      );
    }
    seen.set(key, operation);
  }
  return operations;
}

/** An operation's own XML can only be kept, not written. */
function checked(resource: PacemakerResource, { children: _given, ...operation }: Operation): Operation {
  const { id, interval, settings } = operation;
  const old = resource.operations.find((other) => id !== undefined && other.id === id);
  for (const [name, value] of Object.entries(settings)) {
    if (old?.settings[name] === value) continue;
    const syntax = SETTINGS.get(name);
    if (!syntax) throw invalid(`An operation has no setting "${name}".`);
    if (!syntax.accepts(value))
      throw invalid(`An operation's ${name} takes ${syntax.expected}, not "${value}".`);
  }
  if (settings['start-delay'] && settings['interval-origin'])
    throw invalid('An operation takes start-delay or interval-origin, not both.');
  if (interval !== old?.interval && !DURATION.accepts(interval))
    throw invalid(`The interval "${interval}" is not ${DURATION.expected}.`);
  return old?.children ? { ...operation, children: old.children } : operation;
}
