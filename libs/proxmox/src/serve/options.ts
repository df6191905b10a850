import { optionProperties, readOptions, type OptionKey, type Properties } from '@berth/formats';
import { PROXMOX_OPTION_DEFAULTS, type ProxmoxOptions } from '@berth/model';
import { isEqual, omit, pick } from 'es-toolkit';
import { OPTION_KEYS, type Params } from '../wire/params';
import { keysToUnset, strictly, underLock } from './parameters';
import type { Entry, View, Write } from './view';
import { badParameters } from '../wire/wire-error';

const meaningOf = (key: OptionKey, properties: Properties): Partial<ProxmoxOptions> =>
  omit(
    readOptions(key, properties, () => {}),
    ['unknownKeys'],
  );

export function optionsEntry({ cluster, spellings }: View): Entry {
  const settings = OPTION_KEYS.map((key) => {
    const [own, given = {}] = [optionProperties(key, cluster.options), spellings.get(key)];
    const meant = optionProperties(key, { ...PROXMOX_OPTION_DEFAULTS, ...meaningOf(key, given) });
    return [key, isEqual(meant, own) ? given : own] as const;
  });
  return Object.fromEntries(settings.filter(([, properties]) => Object.keys(properties).length > 0));
}

/** A setting that is given replaces the whole of the one before. */
export function writeOptions(view: View, params: Params): void {
  const { cluster } = view;
  const others = Object.keys(omit(params, [...OPTION_KEYS, 'delete']));
  if (others.length > 0) {
    throw badParameters(Object.fromEntries(others.map((key) => [key, 'Berth keeps only crs and ha'])));
  }
  const unset = keysToUnset(params, { required: [], optional: OPTION_KEYS });
  const write: Write = { changes: [], spellings: {} };
  for (const key of OPTION_KEYS.filter((key) => key in params || unset.includes(key))) {
    const text = unset.includes(key) ? '' : params[key]!;
    const wereSet = Object.keys(
      meaningOf(key, optionProperties(key, cluster.options)),
    ) as (keyof ProxmoxOptions)[];
    const given = strictly((complain) => readOptions(key, text, complain), key);
    write.changes.push({
      op: 'set-options',
      options: { ...pick(PROXMOX_OPTION_DEFAULTS, wereSet), ...given },
    });
    write.spellings[key] = text === '' ? null : pairsOf(text);
  }
  underLock(view, 'update options failed', () => view.save(write));
}

function pairsOf(text: string): Properties {
  const pairs = text
    .split(',')
    .filter(Boolean)
    .map((pair) => pair.split('=') as [string, string]);
  return Object.fromEntries(
    pairs.map(([name, value]) => [name, /^[\d.]+$/.test(value) ? Number(value) : value]),
  );
}
