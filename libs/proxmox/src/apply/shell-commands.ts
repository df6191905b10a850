import type {
  Change,
  ChangeOf,
  Edit,
  Guest,
  ProxmoxCluster,
  ProxmoxNode,
  ProxmoxOptions,
} from '@berth/model';
import { waitFor, type Action, type ShellCommand } from './action';

const TOOLS = { vm: 'qm', ct: 'pct' };

function managerCommand(summary: string, ...words: string[]): ShellCommand {
  return { on: 'shell', summary, words: ['ha-manager', 'crm-command', ...words] };
}

/** A disarmed manager takes no other mode until it has been armed. */
export function armingCommands({ disarm: from }: ProxmoxOptions, { disarm: to }: ProxmoxOptions): Action[] {
  if (from === to) return [];
  const arm = [managerCommand('Arm HA', 'arm-ha'), ...waitFor([{ of: 'fencing', state: 'armed' }])];
  const disarm = [
    managerCommand('Disarm HA', 'disarm-ha', to),
    ...waitFor([{ of: 'fencing', state: 'disarmed' }]),
  ];
  return [...(from === 'off' ? [] : arm), ...(to === 'off' ? [] : disarm)];
}

export function maintenanceCommands(changes: readonly Change[], nodes: Edit<ProxmoxNode>[]): ShellCommand[] {
  const requested = new Map(
    changes.flatMap((change) => (change.op === 'set-node-state' ? [[change.node, change.state]] : [])),
  );
  return nodes.flatMap(({ before }) => {
    const state = before && requested.get(before.name);
    if (!state || state === 'offline') return [];
    const wasInMaintenance = before.state === 'maintenance' || before.lastMode === 'maintenance';
    if (wasInMaintenance === (state === 'maintenance')) return [];
    return wasInMaintenance
      ? managerCommand(`Take ${before.name} out of maintenance`, 'node-maintenance', 'disable', before.name)
      : managerCommand(`Put ${before.name} into maintenance`, 'node-maintenance', 'enable', before.name);
  });
}

export function shutdownCommands(changes: readonly Change[]): ShellCommand[] {
  return changes
    .filter((change) => change.op === 'shut-down-node')
    .map(({ node, reboot }) => ({
      on: 'shell',
      summary: `${reboot ? 'Reboot' : 'Shut down'} ${node}`,
      words: ['pvesh', 'create', `/nodes/${node}/status`, '--command', reboot ? 'reboot' : 'shutdown'],
    }));
}

/** For guests outside HA. Each of these commands returns once its work is done. */
export function guestCommands(cluster: ProxmoxCluster, changes: readonly Change[]): ShellCommand[] {
  const asked = changes.filter((change) => change.op === 'move-guest' || change.op === 'set-guest-state');
  if (asked.length === 0) return [];
  const guests = new Map([...cluster.resources, ...cluster.guests].map((guest) => [guest.id, guest]));
  return asked.flatMap((change) => {
    const guest = guests.get(change.id);
    if (!guest) return [];
    if (change.op === 'move-guest') {
      guests.set(guest.id, { ...guest, node: change.node });
      return migration(guest, change);
    }
    const running = change.state === 'started';
    guests.set(guest.id, { ...guest, running });
    return running === guest.running ? [] : power(guest, running);
  });
}

function migration(guest: Guest, { node, relocate }: ChangeOf<'move-guest'>): ShellCommand[] {
  const migrate = (...flags: string[]): ShellCommand =>
    guestCommand(guest, `Move ${guest.id} to ${node}`, 'migrate', node, ...flags);
  if (!guest.running) return [migrate()];
  if (guest.kind === 'ct') return [migrate('--restart')];
  if (!relocate) return [migrate('--online', '--with-local-disks')];
  return [power(guest, false), migrate(), power({ ...guest, node }, true)];
}

function power(guest: Guest, on: boolean): ShellCommand {
  return guestCommand(guest, `${on ? 'Start' : 'Shut down'} ${guest.id}`, on ? 'start' : 'shutdown');
}

function guestCommand(
  { id, kind, node }: Guest,
  summary: string,
  verb: string,
  ...rest: string[]
): ShellCommand {
  return { on: 'shell', summary, node, words: [TOOLS[kind], verb, id.slice(3), ...rest] };
}
