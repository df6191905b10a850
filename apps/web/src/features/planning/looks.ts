import {
  IconAlertOctagon,
  IconAlertTriangle,
  IconBulb,
  IconCircleCheck,
  IconHelpCircle,
  IconPlugConnectedX,
  IconRepeat,
  IconShieldOff,
} from '@tabler/icons-react';
import type { Schemas } from '../../api';
import type { Look } from '../../ui';

/** From best to worst. */
export const GRADE_LOOKS: Record<Schemas['Grade'], Look> = {
  survives: { label: 'Survives', tone: 'good', icon: IconCircleCheck },
  tight: { label: 'Tight', tone: 'warn', icon: IconAlertTriangle },
  'not-checked': { label: 'Not checked', tone: 'neutral', icon: IconHelpCircle },
  unprotected: { label: 'Not protected', tone: 'bad', icon: IconShieldOff },
  'never-settles': { label: 'Never settles', tone: 'bad', icon: IconRepeat },
  'out-of-memory': { label: 'Out of memory', tone: 'bad', icon: IconAlertOctagon },
  stalls: { label: 'Ceph stalls', tone: 'bad', icon: IconAlertOctagon },
  'ends-in-error': { label: 'Ends in error', tone: 'bad', icon: IconAlertOctagon },
  strands: { label: 'Strands resources', tone: 'bad', icon: IconAlertOctagon },
  'loses-quorum': { label: 'Loses quorum', tone: 'bad', icon: IconPlugConnectedX },
};

export const FIT_LOOKS: Record<Schemas['Fit'], Look> = {
  fits: { label: 'Fits', tone: 'good', icon: IconCircleCheck },
  'size-unknown': { label: 'Size unknown', tone: 'neutral', icon: IconHelpCircle },
  'above-warning': { label: 'Nearly full', tone: 'warn', icon: IconAlertTriangle },
  'does-not-fit': { label: 'Does not fit', tone: 'bad', icon: IconAlertOctagon },
};

/** From worst to best. */
export const SEVERITY_LOOKS: Record<Schemas['AdviceItem']['severity'], Look> = {
  error: { label: 'Problem', tone: 'bad', icon: IconAlertOctagon },
  warning: { label: 'Warning', tone: 'warn', icon: IconAlertTriangle },
  info: { label: 'Suggestion', tone: 'info', icon: IconBulb },
};
