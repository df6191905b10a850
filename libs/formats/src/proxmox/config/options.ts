import { PROXMOX_OPTION_DEFAULTS as DEFAULTS, unknownKeysSchema, type ProxmoxOptions } from '@berth/model';
import { quote } from '../../report';
import { mismatch, propertiesOf, unlessDefault, type Complain, type Properties } from './section';
import { count, oneOf, type Syntax } from './values';

/** The two settings of datacenter.cfg that bear on HA. */
export type OptionKey = 'crs' | 'ha';

type Option = Exclude<
  keyof ProxmoxOptions,
  'unknownKeys' | 'release' | 'manager-stopped' | 'settings-assumed'
>;
type Field = { [Name in Option]: [Name, Syntax<ProxmoxOptions[Name]>] }[Option];

const switchWords = oneOf({
  1: true,
  on: true,
  yes: true,
  true: true,
  0: false,
  off: false,
  no: false,
  false: false,
});
const onOrOff: Syntax<boolean> = { expected: '0 or 1', read: (text) => switchWords.read(text.toLowerCase()) };
const percent: Syntax<number> = {
  expected: 'a percentage from 0 to 100',
  read: (text) => (/^[\d.][\d.e-]*$/.test(text) && Number(text) <= 100 ? Number(text) : undefined),
};
const words = <const Word extends string>(...list: Word[]): Syntax<Word> =>
  oneOf(Object.fromEntries(list.map((word) => [word, word])));

const REBALANCE = 'ha-auto-rebalance';
const PROPOSED_FLAG = 'use-location-rules';
const MOST_PAIRS = 64;

const FIELDS: Record<OptionKey, Map<string, Field>> = {
  crs: new Map<string, Field>([
    ['ha', ['scheduler', words('basic', 'static', 'dynamic')]],
    [REBALANCE, ['auto-rebalance', onOrOff]],
    [`${REBALANCE}-hold-duration`, ['auto-rebalance-hold-duration', count]],
    [`${REBALANCE}-margin`, ['auto-rebalance-margin', percent]],
    [`${REBALANCE}-method`, ['auto-rebalance-method', words('bruteforce', 'topsis')]],
    [`${REBALANCE}-threshold`, ['auto-rebalance-threshold', percent]],
    ['ha-rebalance-on-start', ['rebalance-on-start', onOrOff]],
  ]),
  ha: new Map<string, Field>([
    ['shutdown_policy', ['shutdown-policy', words('conditional', 'freeze', 'failover', 'migrate')]],
    [PROPOSED_FLAG, [PROPOSED_FLAG, onOrOff]],
  ]),
};

/** The options that one setting names, from its `key=value,...` text or from the API's object. */
export function readOptions(
  key: OptionKey,
  value: string | Properties,
  complain: Complain,
): Partial<ProxmoxOptions> {
  const warn = (code: string, message: string): void => complain({ severity: 'warning', code, message, key });
  const reject = (message: string): void =>
    complain({ severity: 'error', code: 'invalid-option', message, key });
  const pairs = typeof value === 'string' ? splitPairs(key, value, warn, reject) : value;
  const options: Partial<ProxmoxOptions> = {};
  const unknown: Record<string, string> = {};

  for (const [name, given] of Object.entries(pairs)) {
    const [text, field] = [String(given), FIELDS[key].get(name)];
    if (field) {
      const [option, syntax] = field;
      const read = syntax.read(text);
      if (read === undefined) reject(`In "${key}", ${mismatch(name, text, syntax)}.`);
      else Object.assign(options, { [option]: read });
      if (syntax === percent && Number(read) > 0 && Number(read) < 1) {
        warn(
          'fraction-as-percent',
          `"${name}" is in percent since pve-cluster 9.1.5, so ${text} means ${text}%.`,
        );
      }
    } else if (name !== '__proto__' && unknownKeysSchema.safeParse({ [name]: text }).success) {
      unknown[name] = text;
      warn('unknown-key', `In "${key}", the key ${quote(name)} is unknown. It is kept, and has no effect.`);
    } else {
      reject(`In "${key}", ${quote(name)} is not a setting.`);
    }
  }

  if (PROPOSED_FLAG in options) warn('first-proposal', `No release of Proxmox reads "${PROPOSED_FLAG}".`);
  if (lacksRebalanceSwitch(pairs)) {
    warn('option-syntax', `Proxmox takes "${REBALANCE}-…" settings only beside "${REBALANCE}" itself.`);
  }
  return Object.keys(unknown).length > 0 ? { ...options, unknownKeys: { [key]: unknown } } : options;
}

function splitPairs(
  key: OptionKey,
  text: string,
  warn: (code: string, message: string) => void,
  reject: (message: string) => void,
): Properties {
  const parts = text.split(',', MOST_PAIRS + 1);
  if (parts.length > MOST_PAIRS) reject(`"${key}" has more than ${MOST_PAIRS} settings.`);
  if (/\s/.test(text)) warn('option-syntax', `Proxmox does not accept spaces inside "${key}".`);
  const pairs = new Map<string, string>();
  for (const part of parts.filter((part) => part.trim() !== '')) {
    const equals = part.indexOf('=');
    const [mainKey = ''] = FIELDS[key].keys();
    const name = equals < 0 ? mainKey : part.slice(0, equals).trim();
    if (equals < 0)
      warn('option-syntax', `In "${key}", Proxmox needs "${name}=" before ${quote(part.trim())}.`);
    if (pairs.has(name)) reject(`"${key}" sets ${quote(name)} twice.`);
    pairs.set(name, part.slice(equals + 1).trim());
  }
  return Object.fromEntries(pairs);
}

function lacksRebalanceSwitch(pairs: Properties): boolean {
  return !(REBALANCE in pairs) && Object.keys(pairs).some((name) => name.startsWith(`${REBALANCE}-`));
}

/** What differs from the defaults in one setting. Never holds `use-location-rules`, which no release has. */
export function optionProperties(key: OptionKey, options: ProxmoxOptions): Properties {
  const known = [...FIELDS[key]].map(
    ([name, [option]]) =>
      [name, name === PROPOSED_FLAG ? undefined : unlessDefault(options[option], DEFAULTS[option])] as const,
  );
  const properties = propertiesOf(Object.fromEntries(known), options.unknownKeys?.[key]);
  return lacksRebalanceSwitch(properties) ? { ...properties, [REBALANCE]: 0 } : properties;
}

/** `key=value,...`, as datacenter.cfg and a PUT of the options take it. */
export function propertyString(properties: Properties): string {
  return Object.entries(properties)
    .map((pair) => pair.join('='))
    .join(',');
}
