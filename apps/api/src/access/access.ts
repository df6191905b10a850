import { applyDecorators, createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiExtension, ApiBearerAuth } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';

/** Each role may do all that the one before it may. */
export const ROLES = ['viewer', 'operator', 'administrator'] as const;
export const roleSchema = z.enum(ROLES).meta({ id: 'Role' });
export type Role = z.infer<typeof roleSchema>;

export function permits(held: Role, needed: Role): boolean {
  return ROLES.indexOf(held) >= ROLES.indexOf(needed);
}

/** Who makes a request. */
export interface Actor {
  name: string;
  role: Role;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Role | 'public';
  }
  interface FastifyRequest {
    actor: Actor | null;
  }
}

/** The least role that may call a route. Berth does not start with a route that lacks it. */
export function Access(access: Role | 'public'): MethodDecorator {
  return applyDecorators(
    RouteConfig({ access }),
    ApiExtension('x-access', access),
    ...(access === 'public' ? [] : [ApiBearerAuth()]),
  );
}

/** The parameter that receives the actor, on a route that is not public. */
export const Actor = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().actor,
);
