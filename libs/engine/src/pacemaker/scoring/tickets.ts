import { entry } from '../entry';
import type { TicketHold } from '../config/config';
import * as because from '../reasons';
import type { Scene } from '../state/scene';

export function isGranted({ cluster }: Scene, { rule }: TicketHold): boolean {
  return entry(cluster.options.tickets, rule.ticket) === 'granted';
}

/** Takes resources away from a site that does not hold their ticket. */
export function applyTickets(scene: Scene): void {
  for (const hold of scene.config.tickets) {
    if (isGranted(scene, hold)) continue;
    const { rule, target, role } = hold;
    const written = rule.lossPolicy ?? (role === 'Promoted' ? 'demote' : 'stop');
    const policy = written === 'fence' && !scene.policy.fencing ? 'stop' : written;
    const isInStandby = entry(scene.cluster.options.tickets, rule.ticket) === 'standby';
    const why = because.ticket(rule);

    for (const unit of scene.unit(target).primitives) {
      if (isInStandby || !unit.isActive || (policy !== 'fence' && policy !== 'freeze')) {
        if (role !== 'Promoted' || policy === 'stop') unit.ban(scene.hosts, why);
        continue;
      }
      const current = unit.isPromoted
        ? 'Promoted'
        : unit.blueprint.cloning?.promotable
          ? 'Unpromoted'
          : 'Started';
      if (role && role !== 'Started' && role !== current) continue;
      if (policy === 'freeze') unit.setBlock(why);
      else {
        unit.ban(scene.hosts, why);
        for (const { host } of unit.activities) host.unclean = true;
      }
    }
  }
}
