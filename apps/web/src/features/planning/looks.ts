import {
  IconAlertOctagon,
  IconAlertTriangle,
  IconCircleCheck,
  IconHelpCircle,
  IconPlugConnectedX,
} from '@tabler/icons-react';
import type { Schemas } from '../../api';
import { meterName, type Look, type Tone } from '../../ui';

/** From best to worst. */
export const GRADE_LOOKS: Record<Schemas['Grade'], Look> = {
  survives: { label: 'Survives', tone: 'good', icon: IconCircleCheck },
  tight: { label: 'Tight', tone: 'warn', icon: IconAlertTriangle },
  strands: { label: 'Strands resources', tone: 'bad', icon: IconAlertOctagon },
  'loses-quorum': { label: 'Loses quorum', tone: 'bad', icon: IconPlugConnectedX },
};

export const FIT_LOOKS: Record<Schemas['Fit'], Look> = {
  fits: { label: 'Fits', tone: 'good', icon: IconCircleCheck },
  'size-unknown': { label: 'Size unknown', tone: 'neutral', icon: IconHelpCircle },
  'above-warning': { label: 'Nearly full', tone: 'warn', icon: IconAlertTriangle },
  'does-not-fit': { label: 'Does not fit', tone: 'bad', icon: IconAlertOctagon },
};

/** Green only where every failure was tried, and Berth stands by the result. */
export function toneOfVerdict({ grade, complete, total, unsupported }: Schemas['ResilienceVerdict']): Tone {
  const { tone } = GRADE_LOOKS[grade];
  return tone === 'good' && (!complete || total === 0 || unsupported.length > 0) ? 'neutral' : tone;
}

export function describePeak({ node, meter, basis, percent }: Schemas['Peak']): string {
  return `${node} at ${Math.round(percent)}% of ${meterName(meter)} ${basis === 'used' ? 'in use' : basis}`;
}
