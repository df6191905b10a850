import { createRoute } from '@tanstack/react-router';
import { clusterRoute } from '../../app/frame-routes';
import { AdvicePage } from './advice/advice-page';
import { MaintenancePage } from './maintenance/maintenance-page';
import { ResiliencePage } from './resilience/resilience-page';
import { StandbyPage } from './standby/standby-page';

const getParentRoute = (): typeof clusterRoute => clusterRoute;

export const planningRoutes = [
  createRoute({ getParentRoute, path: 'resilience', component: ResiliencePage }),
  createRoute({ getParentRoute, path: 'maintenance', component: MaintenancePage }),
  createRoute({ getParentRoute, path: 'advice', component: AdvicePage }),
  createRoute({ getParentRoute, path: 'standby', component: StandbyPage }),
] as const;
