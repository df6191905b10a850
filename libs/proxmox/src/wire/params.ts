import {
  groupSection,
  optionProperties,
  propertyString,
  resourceSection,
  ruleSection,
  type Properties,
  type ResourceConfig,
} from '@berth/formats';
import type { Group, ProxmoxOptions, ProxmoxResourceSettings, ProxmoxRule } from '@berth/model';
import { mapValues } from 'es-toolkit';

/** The parameters of a request. What is at its default is left out, so an old release never meets a new key. */
export type Params = Record<string, string>;

export type HaList = 'resources' | 'rules' | 'groups';

/** The key under which each list's entries carry their id. */
export const ID_KEY = { resources: 'sid', rules: 'rule', groups: 'group' } as const;

export const OPTION_KEYS = ['crs', 'ha'] as const;

export function asParams(properties: Properties): Params {
  return mapValues(properties, String);
}

export function ruleParams(rule: ProxmoxRule): Params {
  const { type, properties } = ruleSection(rule);
  return { ...asParams(properties), type };
}

export function groupParams(group: Group): Params {
  return asParams(groupSection(group).properties);
}

export function resourceParams(resource: ResourceConfig): Params {
  return asParams(resourceSection(resource).properties);
}

/** All that HA knows of a resource, as the settings of a change. */
export function settingsOf(resource: ResourceConfig): ProxmoxResourceSettings {
  const { state, failback, maxRestart, maxRelocate, autoRebalance, comment = null, group = null } = resource;
  return { state, failback, maxRestart, maxRelocate, autoRebalance, comment, group };
}

export function optionParams(options: ProxmoxOptions): Params {
  const settings = OPTION_KEYS.map((key) => [key, propertyString(optionProperties(key, options))] as const);
  return Object.fromEntries(settings.filter(([, text]) => text !== ''));
}

/** A PUT merges: these parameters lead from one set of properties to the other. */
export function changedParams(before: Params, after: Params): Params {
  const set = Object.entries(after).filter(([key, value]) => before[key] !== value);
  const unset = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  return { ...Object.fromEntries(set), ...(unset.length > 0 && { delete: unset.join(',') }) };
}
