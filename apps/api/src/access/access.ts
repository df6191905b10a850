import { clusterNameSchema } from '@berth/model';
import { applyDecorators, createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiExtension, ApiBearerAuth } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';

const MOST_GRANTS = 1000;

/** Each role may do all that the one before it may. */
export const ROLES = ['viewer', 'operator', 'administrator'] as const;
export const roleSchema = z.enum(ROLES).meta({ id: 'Role' });
export type Role = z.infer<typeof roleSchema>;

/** An uploader can only send a cluster's files, as a timer on one of its nodes does. */
export const tokenRoleSchema = z.enum(['uploader', ...ROLES]).meta({ id: 'TokenRole' });
export type TokenRole = z.infer<typeof tokenRoleSchema>;

export function permits(held: Role, needed: Role): boolean {
  return ROLES.indexOf(held) >= ROLES.indexOf(needed);
}

export const clustersSchema = z
  .array(clusterNameSchema)
  .max(MOST_GRANTS)
  .nullable()
  .describe('The names of the only clusters that exist for this account. Null: all.');

/** Who makes a request. */
export interface Actor {
  name: string;
  role: Role;
  /** Whatever the role says, they may send a cluster's files, and do nothing else. */
  isUploader?: true;
  /** The only clusters that exist for them. Absent: all. */
  clusters?: string[];
}

export function sees({ clusters }: Pick<Actor, 'clusters'>, cluster: string): boolean {
  return clusters?.includes(cluster) ?? true;
}

/**
 * For `@Access` on a route outside `/clusters/:name`: it shows no cluster that the actor does not see.
 * Any other such route is closed to an account that is limited to some clusters.
 */
export const FILTERS_CLUSTERS = { filtersClusters: true } as const;

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Role | 'public';
    filtersClusters?: true;
  }
  interface FastifyRequest {
    actor: Actor | null;
  }
}

/** The least role that may call a route. Berth does not start with a route that lacks it. */
export function Access(access: Role | 'public', scope?: typeof FILTERS_CLUSTERS): MethodDecorator {
  return applyDecorators(
    RouteConfig({ access, ...scope }),
    ApiExtension('x-access', access),
    ...(access === 'public' ? [] : [ApiBearerAuth()]),
  );
}

/** The parameter that receives the actor, on a route that is not public. */
export const Actor = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().actor,
);
