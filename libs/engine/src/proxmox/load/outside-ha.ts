import type { Footprint } from '../footprint';
import type { Host } from '../host';
import type { SchedulerView } from './scheduler';

/** Visits the guests outside HA, and the ignored ones, that the basic and static schedulers count as load. */
export function forEachOutsideHa(view: SchedulerView, visit: (guest: Footprint, host: Host) => void): void {
  if (!view.release.countsGuestsOutsideHa) return;
  for (const guest of view.cluster.guests)
    if (guest.running && !guest.paused) visit(guest, view.host(guest.node));
  for (const service of view.services) {
    if (service.phase === 'ignored' && service.upOn && !service.resource.paused)
      visit(service.footprint, service.upOn);
  }
}
