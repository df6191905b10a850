import {
  IconAlertOctagon,
  IconAlertTriangle,
  IconCircleCheck,
  IconFlask,
  IconInfoCircle,
  type Icon,
} from '@tabler/icons-react';

/** What a colour means. It always comes with a word or an icon that says the same. */
export type Tone = 'neutral' | 'accent' | 'good' | 'info' | 'warn' | 'bad' | 'simulated';

export const TONE_ICONS: Record<Tone, Icon> = {
  neutral: IconInfoCircle,
  accent: IconInfoCircle,
  good: IconCircleCheck,
  info: IconInfoCircle,
  warn: IconAlertTriangle,
  bad: IconAlertOctagon,
  simulated: IconFlask,
};

/** How one value of an enumeration is shown. It fits `<Tag {...look} />`. */
export interface Look {
  label: string;
  tone: Tone;
  icon: Icon;
}
