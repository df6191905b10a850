import { shellWord } from '@berth/model';
import type { Params } from '../wire/params';
import type { Call } from './call';

const SUBCOMMANDS = {
  resources: { create: 'add', update: 'set', delete: 'remove' },
  groups: { create: 'groupadd', update: 'groupset', delete: 'groupremove' },
  rules: { create: 'add', update: 'set', delete: 'remove' },
};

/** A call as a line for a node's shell. */
export function commandOf(call: Call): string {
  return wordsOf(call).map(shellWord).join(' ');
}

export function maintenanceCommand(node: string, enable: boolean): string {
  return `ha-manager crm-command node-maintenance ${enable ? 'enable' : 'disable'} ${shellWord(node)}`;
}

function wordsOf(call: Call): string[] {
  if (call.on === 'options') return ['pvesh', 'set', '/cluster/options', ...flags(call.params)];
  const { on, verb, id, params } = call;
  if (verb === 'migrate' || verb === 'relocate') return ['ha-manager', 'crm-command', verb, id, params.node!];
  if (on !== 'rules') return ['ha-manager', SUBCOMMANDS[on][verb], id, ...flags(params)];
  const { type, ...rest } = params;
  return ['ha-manager', 'rules', SUBCOMMANDS.rules[verb], ...(type ? [type] : []), id, ...flags(rest)];
}

function flags(params: Params): string[] {
  return Object.entries(params).flatMap(([key, value]) => [`--${key}`, value]);
}
