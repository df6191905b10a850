import { createRootRoute, createRoute, createRouter } from '@tanstack/react-router';
import { pickBy } from 'es-toolkit';
import { PasswordPage } from '../features/accounts/password-page';
import { ResetPasswordPage } from '../features/accounts/reset-password-page';
import { TokensPage } from '../features/accounts/tokens-page';
import { NotificationsPage } from '../features/notifications/notifications-page';
import { UsersPage } from '../features/accounts/users-page';
import { BoardPage } from '../features/board/board-page';
import { GroupsPage } from '../features/groups/groups-page';
import { HistoryPage } from '../features/history/history-page';
import { AdvicePage } from '../features/planning/advice/advice-page';
import { MaintenancePage } from '../features/planning/maintenance/maintenance-page';
import { ResiliencePage } from '../features/planning/resilience/resilience-page';
import { StandbyPage } from '../features/planning/standby/standby-page';
import { ResourcesPage } from '../features/resources/resources-page';
import { RulesPage } from '../features/rules/rules-page';
import { ScoresPage } from '../features/scores/scores-page';
import { SettingsPage } from '../features/settings/settings-page';
import { StartPage } from '../features/start/start-page';
import { TicketPage } from '../features/ticket/ticket-page';
import { TimelinePage } from '../features/timeline/timeline-page';
import { SetupPage } from '../session/setup-page';
import { Failure, Loading, type Params } from '../ui';
import { ClusterFrame } from './cluster-frame';
import { PlainFrame, SignedIn } from './frame';
import { NotFound } from './not-found';

const root = createRootRoute({ validateSearch: (search): Params => search as Params });
const signedIn = createRoute({ getParentRoute: () => root, id: 'signed-in', component: SignedIn });
const plain = createRoute({ getParentRoute: () => signedIn, id: 'plain', component: PlainFrame });
/** Its pages get the tabs, the tray, the editors and `useCluster`. */
const cluster = createRoute({
  getParentRoute: () => signedIn,
  path: 'clusters/$name',
  component: ClusterFrame,
});

const publicPages = [
  createRoute({ getParentRoute: () => root, path: 'setup', component: SetupPage }),
  createRoute({ getParentRoute: () => root, path: 'reset-password', component: ResetPasswordPage }),
] as const;

const plainPages = [
  createRoute({ getParentRoute: () => plain, path: '/', component: StartPage }),
  createRoute({ getParentRoute: () => plain, path: 'timeline', component: TimelinePage }),
  createRoute({ getParentRoute: () => plain, path: 'users', component: UsersPage }),
  createRoute({ getParentRoute: () => plain, path: 'tokens', component: TokensPage }),
  createRoute({ getParentRoute: () => plain, path: 'notifications', component: NotificationsPage }),
  createRoute({ getParentRoute: () => plain, path: 'password', component: PasswordPage }),
] as const;

const clusterPages = [
  createRoute({ getParentRoute: () => cluster, path: '/', component: BoardPage }),
  createRoute({ getParentRoute: () => cluster, path: 'rules', component: RulesPage }),
  createRoute({ getParentRoute: () => cluster, path: 'groups', component: GroupsPage }),
  createRoute({ getParentRoute: () => cluster, path: 'resources', component: ResourcesPage }),
  createRoute({ getParentRoute: () => cluster, path: 'scores', component: ScoresPage }),
  createRoute({ getParentRoute: () => cluster, path: 'resilience', component: ResiliencePage }),
  createRoute({ getParentRoute: () => cluster, path: 'maintenance', component: MaintenancePage }),
  createRoute({ getParentRoute: () => cluster, path: 'advice', component: AdvicePage }),
  createRoute({ getParentRoute: () => cluster, path: 'standby', component: StandbyPage }),
  createRoute({ getParentRoute: () => cluster, path: 'ticket', component: TicketPage }),
  createRoute({ getParentRoute: () => cluster, path: 'history', component: HistoryPage }),
  createRoute({ getParentRoute: () => cluster, path: 'settings', component: SettingsPage }),
] as const;

const routeTree = root.addChildren([
  ...publicPages,
  signedIn.addChildren([plain.addChildren(plainPages), cluster.addChildren(clusterPages)]),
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
