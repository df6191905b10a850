import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { clusterRoute, plainRoute, rootRoute } from '../../app/frame-routes';

export const teamPublicRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: 'reset-password',
    component: lazyRouteComponent(() => import('./accounts/reset-password-page'), 'ResetPasswordPage'),
  }),
] as const;

export const teamPlainRoutes = [
  createRoute({
    getParentRoute: () => plainRoute,
    path: 'users',
    component: lazyRouteComponent(() => import('./accounts/users-page'), 'UsersPage'),
  }),
  createRoute({
    getParentRoute: () => plainRoute,
    path: 'tokens',
    component: lazyRouteComponent(() => import('./accounts/tokens-page'), 'TokensPage'),
  }),
  createRoute({
    getParentRoute: () => plainRoute,
    path: 'password',
    component: lazyRouteComponent(() => import('./accounts/password-page'), 'PasswordPage'),
  }),
] as const;

export const teamClusterRoutes = [
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'history',
    component: lazyRouteComponent(() => import('./history/history-page'), 'HistoryPage'),
  }),
] as const;
