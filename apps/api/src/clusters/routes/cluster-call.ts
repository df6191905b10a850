import {
  applyDecorators,
  Controller,
  createParamDecorator,
  Injectable,
  type PipeTransform,
} from '@nestjs/common';
import { ApiHeader, ApiParam, ApiQuery, ApiTags } from '@nestjs/swagger';
import { resultsSchema } from '@berth/model';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { permits } from '../../access/access';
import { Access, Answers, callerOf, parseRequest, Problem, type Actor, type Role } from '../../http';
import { ClusterStore } from '../storage/cluster-store';
import type { StoredCluster } from '../storage/stored-cluster';

type Version = Pick<StoredCluster, 'id' | 'revision'>;

// Strict, so that a misspelt dryRun is an error and not a real write.
const writeQuerySchema = z.strictObject({ dryRun: z.enum(['true', 'false']).optional() });

/** The id keeps a tag from matching another cluster that was given the same name later. */
const etagOf = ({ id, revision }: Version): string => `"${revision}-${id.slice(0, 8)}"`;

/** What every route of a cluster takes from HTTP, and gives back beside its body. */
export class ClusterCall {
  constructor(
    private readonly request: FastifyRequest<{ Params: { name: string } }>,
    readonly reply: FastifyReply,
  ) {}

  get name(): string {
    return this.request.params.name;
  }

  get actor(): Actor {
    return this.request.actor!;
  }

  /** A dry run creates and deletes nothing, so it answers 200 whatever the write would. */
  takeDryRun(): boolean {
    const isDry = parseRequest(writeQuerySchema, this.request.query).dryRun === 'true';
    if (isDry) void this.reply.status(200);
    return isDry;
  }

  requireMatch(current: Version): void {
    const tags = this.request.headers['if-match']?.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
    if (!tags || tags.includes('*') || tags.includes(etagOf(current))) return;
    const message = 'The cluster has changed since it was read. Read it again, then repeat the write.';
    throw new Problem(412, 'stale-etag', message, { revision: current.revision });
  }

  requireRole(role: Role, because: string): void {
    if (!permits(this.actor.role, role))
      throw new Problem(403, 'forbidden', `${because} That needs the role ${role}.`);
  }

  tag(version: Version): void {
    void this.reply.header('etag', etagOf(version));
  }
}

export const Call = createParamDecorator((_: unknown, context): ClusterCall => {
  const http = context.switchToHttp();
  return new ClusterCall(http.getRequest(), http.getResponse());
});

@Injectable()
class StoredClusterPipe implements PipeTransform {
  constructor(private readonly store: ClusterStore) {}

  async transform(call: ClusterCall): Promise<StoredCluster> {
    const stored = await this.store.read(call.name);
    call.tag(stored);
    return { ...stored, caller: callerOf(call.reply) };
  }
}

/** The cluster that the path names, for a read. Its jobs are cancelled if the client hangs up. */
export const Stored = (): ParameterDecorator => Call(StoredClusterPipe);

export const NameParam = (): MethodDecorator & ClassDecorator =>
  ApiParam({ name: 'name', type: String, description: "The cluster's name." });

export const DryRun = (): MethodDecorator =>
  ApiQuery({
    name: 'dryRun',
    type: Boolean,
    required: false,
    description: 'Give the preview, and store nothing.',
  });

export function ClusterController(path: string, tag: string): ClassDecorator {
  return applyDecorators(Controller(`api/v1/clusters/:name/${path}`), ApiTags(tag), NameParam());
}

export function Reads(summary: string, schema: z.ZodType): MethodDecorator {
  return applyDecorators(Access('viewer'), Answers(summary, schema));
}

export function Writes(summary: string, status = 200, schema: z.ZodType = resultsSchema): MethodDecorator {
  return applyDecorators(
    Access('operator'),
    Answers(summary, schema, status),
    DryRun(),
    ApiHeader({
      name: 'If-Match',
      required: false,
      description: 'The ETag of an earlier answer about this cluster.',
    }),
  );
}
