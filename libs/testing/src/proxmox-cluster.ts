import {
  blankGuest,
  blankProxmoxNode,
  EMPTY_PROXMOX_CLUSTER,
  groupSchema,
  observedStatus,
  PROXMOX_RESOURCE_DEFAULTS,
  type ProxmoxCluster,
} from '@berth/model';
import { hardwareOn } from './hardware';

export const GiB = 2 ** 30;

/**
 * A cluster from a sketch: `on` lists each node's HA resources, `outsideHa` its other guests, and
 * `resources` and `nodes` override fields by name. Guests run, with 2 CPUs and 4 GiB, on nodes of 16 and 64.
 * They run anywhere, unless the sketch has `infrastructure`; `hardware` then gives each one's by id.
 */
export function proxmoxCluster(sketch): ProxmoxCluster {
  const { on, outsideHa = {}, resources = {}, nodes = {}, rules = [], groups = [], options = {} } = sketch;
  const { hardware = {} } = sketch;
  const guestsOf = (layout: Record<string, string[]>) =>
    Object.entries(layout).flatMap(([node, ids]) =>
      ids.map((id) => ({
        ...blankGuest(id, node),
        running: (resources[id]?.state ?? 'started') === 'started',
        cpus: 2,
        memory: 4 * GiB,
        usedCpus: 0.5,
        usedMemory: 2 * GiB,
        ...resources[id],
        ...(hardware[id] && { hardware: hardwareOn(node, hardware[id]) }),
      })),
    );
  return {
    manager: 'proxmox',
    options: {
      ...EMPTY_PROXMOX_CLUSTER.options,
      'guests-run-anywhere': !sketch.infrastructure,
      'use-location-rules': groups.length === 0,
      ...options,
    },
    nodes: Object.keys(on).map((name) => ({
      ...blankProxmoxNode(name),
      cpus: 16,
      memory: 64 * GiB,
      ...nodes[name],
    })),
    resources: guestsOf(on).map((guest) => ({
      ...PROXMOX_RESOURCE_DEFAULTS,
      status: guest.state === 'ignored' ? null : observedStatus(guest),
      ...guest,
    })),
    rules,
    groups: groups.map((group) => groupSchema.parse(group)),
    guests: guestsOf(outsideHa),
    ...(sketch.infrastructure && { infrastructure: sketch.infrastructure }),
  };
}
