import { createRootRoute, createRoute } from '@tanstack/react-router';
import type { Params } from '../ui';
import { ClusterFrame } from './cluster-frame';
import { PlainFrame, SignedIn } from './frame';

/** For a page that needs no sign-in. */
export const rootRoute = createRootRoute({ validateSearch: (search): Params => search as Params });

export const signedInRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: 'signed-in',
  component: SignedIn,
});

/** For a page that belongs to no cluster. */
export const plainRoute = createRoute({
  getParentRoute: () => signedInRoute,
  id: 'plain',
  component: PlainFrame,
});

/** For a page of a cluster. It gets the tabs, the tray, the editors and `useCluster`. */
export const clusterRoute = createRoute({
  getParentRoute: () => signedInRoute,
  path: 'clusters/$name',
  component: ClusterFrame,
});
