import { shellWord } from '@berth/model';
import type { Params } from '../wire/params';
import { waitFor, type Action, type Call, type ShellCommand } from './action';
import type { Expectation } from './expectation';

const SUBCOMMANDS = {
  resources: { create: 'add', update: 'set', delete: 'remove' },
  groups: { create: 'groupadd', update: 'groupset', delete: 'groupremove' },
  rules: { create: 'add', update: 'set', delete: 'remove' },
};

const WAIT_FUNCTION = `ha_wait() {
  local end=$((SECONDS + 3600))
  echo "Waiting for: $1"
  until ha-manager status | grep "^$1"; do
    ((SECONDS < end)) || { echo 'Stopped: that did not happen within an hour.' >&2; return 1; }
    sleep 2
  done
}
`;

type Runnable = { actions: Action[]; result: Expectation[] };

/** All steps in one script, so that none is run after an error in another. */
export function scriptOfDraft(plans: readonly Runnable[]): string {
  const actions = plans.flatMap(({ actions, result }) =>
    actions.length > 0 ? [...actions, ...waitFor(result)] : [],
  );
  return scriptOf({ actions, result: [] });
}

/**
 * A plan for the shell of the node `on`, or else of any node.
 * It stops at the first error, and ends once the cluster is as previewed.
 */
export function scriptOf({ actions, result }: Runnable, { on }: { on?: string } = {}): string {
  const all = [...actions, ...waitFor(result)];
  const lines = all.flatMap((action) => {
    if (action.on === 'manager')
      return action.until.map((each) => `ha_wait ${shellWord(statusLineOf(each))}`);
    const isElsewhere = action.on === 'shell' && action.node !== undefined && action.node !== on;
    return `${isElsewhere ? `ssh root@${action.node} ` : ''}${commandOf(action)}`;
  });
  return `${all.some((action) => action.on === 'manager') ? WAIT_FUNCTION : ''}${lines.join(' &&\n')}`;
}

export function commandOf(action: Call | ShellCommand): string {
  return wordsOf(action).map(shellWord).join(' ');
}

/** How the line of `ha-manager status` begins, as a pattern for grep. */
export function statusLineOf(expectation: Expectation): string {
  switch (expectation.of) {
    case 'resource':
      return `service ${expectation.id} (${expectation.node ?? '.*'}, ${expectation.state})`;
    case 'node':
      return `lrm ${expectation.name} (${expectation.state === 'online' ? '\\(active\\|idle\\)' : 'maintenance mode'}`;
    case 'fencing':
      return `fencing ${expectation.state === 'armed' ? '\\(armed\\|standby\\)' : 'disarmed'}`;
  }
}

function wordsOf(action: Call | ShellCommand): string[] {
  if (action.on === 'shell') return action.words;
  if (action.on === 'options') return ['pvesh', 'set', '/cluster/options', ...flags(action.params)];
  const { on, verb, id, params } = action;
  if (verb === 'migrate' || verb === 'relocate') return ['ha-manager', 'crm-command', verb, id, params.node!];
  if (on !== 'rules') return ['ha-manager', SUBCOMMANDS[on][verb], id, ...flags(params)];
  const { type, ...rest } = params;
  return ['ha-manager', 'rules', SUBCOMMANDS.rules[verb], ...(type ? [type] : []), id, ...flags(rest)];
}

function flags(params: Params): string[] {
  return Object.entries(params).flatMap(([key, value]) => [`--${key}`, value]);
}
