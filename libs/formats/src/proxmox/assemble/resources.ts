import {
  blankGuest,
  listOf,
  observedStatus,
  PROXMOX_RESOURCE_DEFAULTS,
  requestedStateSchema,
  type Guest,
  type HaStatus,
  type ProxmoxCluster,
  type ProxmoxNode,
  type ProxmoxResource,
} from '@berth/model';
import type { ResourceConfig } from '../config/resource';
import type { ManagedService, Readings } from '../readings';
import { isMoving, phaseOf } from '../status/manager';
import { assumePlaces } from './assumed-places';

const RUNNING_STATES = new Set(['started', 'migrate', 'request_stop', 'stopping']);
const DISARMED_STATES = new Set(['freeze', 'ignore']);

export function assembleResources(
  readings: Readings,
  nodes: ProxmoxNode[],
): Pick<ProxmoxCluster, 'resources' | 'guests'> {
  const configs = readings.resources.size > 0 ? readings.resources.items() : assumeConfigs(readings);
  const unplaced = configs.filter(({ id }) => !readings.guests.get(id) && !readings.services.get(id));
  const assumed = assumePlaces(readings, unplaced, nodes);
  // For some minutes after a node dies, its guests still show as running.
  const dead = new Set(nodes.filter(({ state }) => state === 'offline').map(({ name }) => name));
  const isUp = ({ running, node }: Guest): boolean => running && !dead.has(node);

  const resources = configs.map((config): ProxmoxResource => {
    const service = readings.services.get(config.id);
    const guest = assumed.get(config.id) ?? guestOf(readings, config, service);
    const status = config.state === 'ignored' ? null : statusOf(readings, guest, service);
    const mark = (assumed.has(config.id) || readings.assumedGuests.has(config.id)) && {
      assumed: true as const,
    };
    // Spreads would give every resource a hidden class of its own, which slows all that reads them.
    return Object.assign({}, guest, config, { running: isUp(guest), status, ...mark });
  });
  const managed = new Set(configs.map(({ id }) => id));
  const guests = readings.guests.items().filter(({ id }) => !managed.has(id));
  reportUnconfigured(readings, managed);
  if (readings.guests.size === 0 && readings.services.size > 0) {
    const message =
      'No file lists the guests. Those outside HA load their nodes too, so real moves may differ.';
    readings.report.warn('assumed-guests', `${message} Add the JSON of /cluster/resources.`);
  }
  return { resources, guests: guests.map((guest) => ({ ...guest, running: isUp(guest) })) };
}

/** Without resources.cfg, the status still tells which guests HA manages. */
function assumeConfigs({ haStates, services, report }: Readings): ResourceConfig[] {
  const states = new Map([
    ...haStates,
    ...services.ids().map((id) => [id, services.get(id)!.state] as const),
  ]);
  if (states.size > 0) {
    const message =
      'No file lists the HA resources, so Berth takes them from the status, with default settings and no groups.';
    report.warn('assumed-resources', `${message} Add resources.cfg.`);
  }
  return [...states].map(([id, shown]) => {
    const state =
      requestedStateSchema.safeParse(shown).data ?? (shown.includes('stop') ? 'stopped' : 'started');
    return { id, ...PROXMOX_RESOURCE_DEFAULTS, state };
  });
}

/** The manager decides from where it believes a guest to be. */
function guestOf(readings: Readings, { id, state }: ResourceConfig, service?: ManagedService): Guest {
  const guest = readings.guests.get(id);
  if (!guest) return { ...blankGuest(id, service!.node), running: runs(service!, state) };
  if (!service || state === 'ignored' || service.node === guest.node) return guest;
  if (!isMoving(service.state)) {
    const message = `The manager has ${id} on ${service.node}, but the guest list on ${guest.node}. Berth follows the manager.`;
    readings.report.warn('different-moments', message, readings.services.sourceOf(id));
  }
  return { ...guest, node: service.node };
}

function statusOf(
  { report, services, haStates }: Readings,
  guest: Guest,
  service?: ManagedService,
): HaStatus {
  if (!service)
    return haStates.get(guest.id) === 'error' ? { phase: 'error', confirmed: false } : observedStatus(guest);
  const { node, state, target, ...remembered } = service;
  const phase = phaseOf(service);
  if (phase) return { phase, ...remembered, ...(isMoving(phase) && { target }) };
  if (isMoving(state)) {
    const message = `${guest.id} is moving, to a node that is not given. Berth takes it to be at rest on ${node}.`;
    report.warn('unsettled-resource', message, services.sourceOf(guest.id));
  }
  return { ...remembered, ...observedStatus(guest) };
}

/** Without /cluster/resources, as in /etc/pve, the configurations tell which guests there are, but not which run. */
export function listConfiguredGuests({ guests, resources, services, facts, report }: Readings): void {
  if (guests.size > 0) return;
  const guessed: string[] = [];
  for (const { id, name, node, isTemplate, at } of facts.guests.values()) {
    if (node === undefined || isTemplate) continue;
    const [requested = 'started', service] = [resources.get(id)?.state, services.get(id)];
    if (!service) guessed.push(id);
    const running = service ? runs(service, requested) : requested === 'started' || requested === 'ignored';
    guests.set(id, { ...blankGuest(id, node), ...(name && { name }), running }, at);
  }
  if (guessed.length === 0) return;
  const message = `No file tells the state of ${listOf(guessed)}, so Berth assumes that all run which HA is not to stop.`;
  report.warn('assumed-running', `${message} Add the JSON of /cluster/resources.`);
}

function runs({ state }: ManagedService, requested: ResourceConfig['state']): boolean {
  return RUNNING_STATES.has(state) || (DISARMED_STATES.has(state) && requested === 'started');
}

function reportUnconfigured({ services, haStates, report }: Readings, managed: Set<string>): void {
  const ids = [...new Set([...services.ids(), ...haStates.keys()])].filter((id) => !managed.has(id));
  if (ids.length === 0) return;
  report.warn(
    'different-moments',
    `The status shows ${listOf(ids)} under HA, but resources.cfg does not. Berth follows resources.cfg.`,
  );
}
