import { Controller, Get, Logger, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { attempt } from 'es-toolkit';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { DataSource } from 'typeorm';
import { z } from 'zod';
import { Config } from '../../config/config';
import { isDuplicate } from '../../database/errors';
import { Access, Answers, Problem } from '../../http';
import { SecretBox } from '../../secrets/secret-box';
import { accountNameSchema } from '../credentials';
import { KnownActors } from '../known-actors';
import { Cookies } from '../sessions/cookies';
import { Sessions } from '../sessions/sessions';
import { UserEntity } from '../users/user.entity';
import { grantFor } from './grants';
import { Provider, type Challenge, type Identity } from './provider';

const ROUTE = 'api/auth/sso';
const COOKIE = 'berth-sso';
const CHALLENGE_LIFETIME_S = 600;
/** Groups are read only at sign-in, so this is how long a removal from one can go unnoticed. */
const SESSION_LIFETIME_S = 12 * 3600;

/** A path on Berth, short enough for a cookie. A browser reads `//` and `/\` as another host. */
const startSchema = z.object({
  page: z
    .string()
    .max(2000)
    .regex(/^\/(?![/\\])[!-~]*$/)
    .catch('/')
    .describe('The page to open afterwards.'),
});

/** The sign-in page has the words for each. */
type Failure = 'provider-down' | 'expired' | 'refused' | 'no-group' | 'bad-name' | 'name-taken';

@ApiTags('Browser logins')
@Controller(ROUTE)
export class SingleSignOnController {
  private readonly logger = new Logger('SingleSignOn');

  constructor(
    private readonly config: Config,
    private readonly database: DataSource,
    private readonly sessions: Sessions,
    private readonly cookies: Cookies,
    private readonly actors: KnownActors,
    private readonly box: SecretBox,
  ) {}

  @Get()
  @Access('public')
  @Answers('Send the browser to the single sign-on provider', undefined, 302)
  async start(
    @Query({ schema: startSchema }) { page }: z.infer<typeof startSchema>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const started = await this.providerFor(reply.request).challenge().catch(this.logged);
    if (!started) return fail(reply, 'provider-down');
    const sealed = this.box.seal(JSON.stringify({ ...started.challenge, page }));
    // Lax, since the browser comes back from another site.
    this.cookies.set(reply, COOKIE, sealed, CHALLENGE_LIFETIME_S, 'lax');
    await reply.redirect(started.url);
  }

  @Get('callback')
  @Access('public')
  @Answers('Sign in whoever the provider sends back', undefined, 302)
  async finish(@Res() reply: FastifyReply): Promise<void> {
    const { request } = reply;
    const provider = this.providerFor(request);
    const [, pending] = attempt(
      () =>
        JSON.parse(this.box.open(this.cookies.get(request, COOKIE) ?? '')) as Challenge & { page: string },
    );
    this.cookies.set(reply, COOKIE, '', 0, 'lax');
    if (!pending?.state) return fail(reply, 'expired');
    const identity = await provider.identify(request.url.replace(/^[^?]*/, ''), pending).catch(this.logged);
    const user = identity ? await this.admit(identity) : 'refused';
    if (typeof user === 'string') return fail(reply, user);
    request.actor = await this.sessions.start(user, reply, SESSION_LIFETIME_S);
    await reply.redirect(pending.page);
  }

  /** Gives the user's account what their groups say now. A name never leads to an account: providers let people choose it. */
  private async admit({ subject, name, groups }: Identity): Promise<UserEntity | Failure> {
    const users = this.database.getRepository(UserEntity);
    const grant = grantFor(groups, this.config.singleSignOn!.groups);
    try {
      if (!grant) {
        this.logger.warn(
          `${name} is in no group that has a role. Their groups: ${groups.join(', ') || 'none'}.`,
        );
        await users.delete({ subject });
        return 'no-group';
      }
      const access = { role: grant.role, clusters: grant.clusters ?? null };
      if (!(await users.update({ subject }, access)).affected) {
        const { data: accountName } = accountNameSchema.safeParse(name);
        if (!accountName) return 'bad-name';
        await users.insert({ name: accountName, subject, ...access });
      }
      return await users.findOneByOrFail({ subject });
    } catch (error) {
      if (isDuplicate(error)) return 'name-taken';
      throw error;
    } finally {
      this.actors.forget();
    }
  }

  private providerFor({ socket }: FastifyRequest): Provider {
    const { singleSignOn } = this.config;
    if (!singleSignOn) throw new Problem(404, 'not-found', 'Single sign-on is not set up.');
    return new Provider(singleSignOn, `${this.config.origin(socket.localPort)}/${ROUTE}/callback`);
  }

  private readonly logged = ({ message, error, cause }: Error & { error?: string }): undefined => {
    this.logger.warn([message, error, cause instanceof Error && cause.message].filter(Boolean).join(': '));
  };
}

async function fail(reply: FastifyReply, failure: Failure): Promise<void> {
  await reply.redirect(`/?sso=${failure}`);
}
