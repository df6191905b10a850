import { createRoute, createRouter } from '@tanstack/react-router';
import { pickBy } from 'es-toolkit';
import { BoardPage } from '../features/board/board-page';
import { GroupsPage } from '../features/groups/groups-page';
import { planningRoutes } from '../features/planning/routes';
import { ResourcesPage } from '../features/resources/resources-page';
import { RulesPage } from '../features/rules/rules-page';
import { ScoresPage } from '../features/scores/scores-page';
import { SettingsPage } from '../features/settings/settings-page';
import { StartPage } from '../features/start/start-page';
import { teamClusterRoutes, teamPlainRoutes, teamPublicRoutes } from '../features/team/routes';
import { SetupPage } from '../session/setup-page';
import { Failure, Loading, type Params } from '../ui';
import { clusterRoute, plainRoute, rootRoute, signedInRoute } from './frame-routes';
import { NotFound } from './not-found';

const getParentRoute = (): typeof clusterRoute => clusterRoute;

const setupRoute = createRoute({ getParentRoute: () => rootRoute, path: 'setup', component: SetupPage });
const startRoute = createRoute({ getParentRoute: () => plainRoute, path: '/', component: StartPage });
const clusterPages = [
  createRoute({ getParentRoute, path: '/', component: BoardPage }),
  createRoute({ getParentRoute, path: 'rules', component: RulesPage }),
  createRoute({ getParentRoute, path: 'resources', component: ResourcesPage }),
  createRoute({ getParentRoute, path: 'scores', component: ScoresPage }),
  createRoute({ getParentRoute, path: 'groups', component: GroupsPage }),
  createRoute({ getParentRoute, path: 'settings', component: SettingsPage }),
] as const;

const routeTree = rootRoute.addChildren([
  setupRoute,
  ...teamPublicRoutes,
  signedInRoute.addChildren([
    plainRoute.addChildren([startRoute, ...teamPlainRoutes]),
    clusterRoute.addChildren([...clusterPages, ...planningRoutes, ...teamClusterRoutes]),
  ]),
]);

export const router = createRouter({
  routeTree,
  defaultPreload: 'intent',
  defaultPendingComponent: () => <Loading />,
  defaultErrorComponent: ({ error }) => (
    <Failure error={error as Error} retry={() => window.location.reload()} />
  ),
  defaultNotFoundComponent: () => <NotFound what="page" />,
  // Parameters stay text. By default they are read as JSON, and a search for 101 would become a number.
  parseSearch: (query) => Object.fromEntries(new URLSearchParams(query)),
  stringifySearch: (params: Params) => {
    const query = new URLSearchParams(
      pickBy(params, (value) => value !== undefined) as Record<string, string>,
    );
    return query.size > 0 ? `?${query.toString().replaceAll('%3A', ':')}` : '';
  },
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}
