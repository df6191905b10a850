export const teamPublicRoutes = [] as const;
export const teamPlainRoutes = [] as const;
export const teamClusterRoutes = [] as const;
