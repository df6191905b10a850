import type { Host } from './host';
import type { Service } from './service';

/** Which resources cannot start on which nodes. */
export type Faults = ReadonlyMap<string, ReadonlySet<string>>;

/** Does on its node what a service's phase asks for. Null where there is nothing new to report. */
export function act(service: Service, faults: Faults): Service['result'] {
  if (service.host.state === 'offline') return null;
  switch (service.phase) {
    case 'started':
      return start(service, faults);
    case 'migrate':
      return leaveUp(service, service.upOn && service.target?.state !== 'offline' ? service.target : null);
    case 'relocate':
    case 'request_start_balance':
    case 'request_stop':
      return leaveUp(service, null);
    default:
      return null;
  }
}

function start(service: Service, faults: Faults): Service['result'] {
  if (faults.size > 0 && faults.get(service.id)?.has(service.host.name)) {
    service.upOn = null;
    return 'failure';
  }
  const isSteady = service.confirmed && service.upOn && service.failedNodes.length === 0;
  return isSteady ? null : leaveUp(service, service.host);
}

function leaveUp(service: Service, host: Host | null): 'success' {
  service.upOn = host;
  return 'success';
}
