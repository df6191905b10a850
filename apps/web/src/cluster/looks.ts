import type { Manager, Move, NodeState, Place, Resource, RuleState, Trouble } from '@berth/model';
import {
  IconAlertOctagon,
  IconAlertTriangle,
  IconArrowRight,
  IconBolt,
  IconBox,
  IconCircleCheck,
  IconCircleOff,
  IconCircleX,
  IconCopy,
  IconCube,
  IconDeviceDesktop,
  IconEyeOff,
  IconPackage,
  IconPlayerPause,
  IconPlayerPlay,
  IconPlayerStop,
  IconPlugConnectedX,
  IconRefresh,
  IconStack2,
  IconTemplate,
  IconTool,
  type Icon,
} from '@tabler/icons-react';
import { upperFirst } from 'es-toolkit';
import { MANAGERS } from '../managers';
import type { Look } from '../ui';

export const KIND_ICONS: Record<Resource['kind'], Icon> = {
  vm: IconDeviceDesktop,
  ct: IconBox,
  primitive: IconCube,
  group: IconStack2,
  clone: IconCopy,
  bundle: IconPackage,
  template: IconTemplate,
};

export function nodeLook(state: NodeState, manager: Manager): Look {
  if (state === 'online') return { label: 'Online', tone: 'good', icon: IconCircleCheck };
  if (state === 'offline') return { label: 'Offline', tone: 'bad', icon: IconPlugConnectedX };
  return { label: upperFirst(MANAGERS[manager].maintenance), tone: 'warn', icon: IconTool };
}

export const PLACE_LOOKS: Record<Place['state'], Look> = {
  running: { label: 'Running', tone: 'good', icon: IconPlayerPlay },
  stopped: { label: 'Stopped', tone: 'neutral', icon: IconPlayerStop },
  stranded: { label: 'Stranded', tone: 'bad', icon: IconAlertOctagon },
  error: { label: 'Error', tone: 'bad', icon: IconCircleX },
  ignored: { label: 'Ignored', tone: 'neutral', icon: IconEyeOff },
};

export const MOVE_LOOKS: Record<Move['action'], Look> = {
  migrate: { label: 'Live', tone: 'accent', icon: IconArrowRight },
  relocate: { label: 'Restart', tone: 'warn', icon: IconRefresh },
  recover: { label: 'Recovery', tone: 'warn', icon: IconBolt },
  offline: { label: 'While stopped', tone: 'neutral', icon: IconPlayerStop },
  observed: { label: 'Observed', tone: 'neutral', icon: IconArrowRight },
};

export const TROUBLE_LOOKS: Record<Trouble['kind'], Look> = {
  stranded: PLACE_LOOKS.stranded,
  error: PLACE_LOOKS.error,
  'on-maintenance-node': { label: 'Cannot leave', tone: 'warn', icon: IconAlertTriangle },
};

export const RULE_LOOKS: Record<RuleState['state'], Look> = {
  holding: { label: 'Holding', tone: 'good', icon: IconCircleCheck },
  broken: { label: 'Broken now', tone: 'warn', icon: IconAlertTriangle },
  dropped: { label: 'Dropped', tone: 'bad', icon: IconAlertOctagon },
  disabled: { label: 'Disabled', tone: 'neutral', icon: IconCircleOff },
  suspended: { label: 'Suspended', tone: 'neutral', icon: IconPlayerPause },
};
