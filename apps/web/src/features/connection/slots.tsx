export { ProxmoxCommands, useLiveObjection } from './commands';
export { ConnectWayIn } from './connect';
export { ConnectionBadge, ConnectionTag } from './freshness';
export { ApplyFailureReport } from './interruption';
export { ConnectionNotices } from './notices';
export { ConnectionSettings } from './settings';
