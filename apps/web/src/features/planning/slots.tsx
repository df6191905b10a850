import { IconBulb, IconServer2, IconShieldCheck, IconTool } from '@tabler/icons-react';
import type { Tab } from '../../cluster';

export { RuleRecipes } from './recipes/rule-recipes';
export { RescueButton } from './rescue';
export { BoardVerdict, ListVerdict, ResilienceNotice } from './resilience/verdicts';

export const PLANNING_TABS: Tab[] = [
  { label: 'Resilience', path: 'resilience', icon: IconShieldCheck },
  { label: 'Maintenance', path: 'maintenance', icon: IconTool },
  { label: 'Advice', path: 'advice', icon: IconBulb },
  { label: 'Standby', path: 'standby', icon: IconServer2 },
];
