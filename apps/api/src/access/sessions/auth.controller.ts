import { Body, Controller, Delete, Get, Post, Put, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Config } from '../../config/config';
import { Access, Answers, FILTERS_CLUSTERS, Problem, type Actor } from '../../http';
import { OneTimeLinks } from '../users/one-time-links';
import type { UserEntity } from '../users/user.entity';
import { Passwords } from './passwords';
import {
  passwordChangeSchema,
  passwordResetSchema,
  sessionSchema,
  setupSchema,
  signInSchema,
} from './session.schemas';
import type { PasswordChange, PasswordReset, Session, Setup, SignIn } from './session.schemas';
import { Sessions, wrongCredentials } from './sessions';

const Reply = Res({ passthrough: true });

/** Outside `/api/v1`, where every route answers 401 to a stranger. */
@ApiTags('Browser logins')
@Controller('api/auth')
export class AuthController {
  constructor(
    private readonly config: Config,
    private readonly sessions: Sessions,
    private readonly passwords: Passwords,
    private readonly links: OneTimeLinks,
  ) {}

  @Get('session')
  @Access('public')
  @Answers('Who is signed in, if anyone', sessionSchema)
  async current(@Reply reply: FastifyReply): Promise<Session> {
    return this.describe(await this.sessions.actorOf(reply.request));
  }

  @Post('session')
  @Access('public')
  @Answers('Sign in', sessionSchema)
  async signIn(@Body({ schema: signInSchema }) body: SignIn, @Reply reply: FastifyReply): Promise<Session> {
    const user = await this.passwords.check(body.name, body.password, reply.request.ip);
    if (!user) throw wrongCredentials();
    return this.start(user, reply);
  }

  @Delete('session')
  @Access('public')
  @Answers('Sign out')
  signOut(@Reply reply: FastifyReply): Promise<void> {
    return this.sessions.end(reply);
  }

  @Post('setup')
  @Access('public')
  @Answers('Create the first administrator with the link printed at start, and sign in', sessionSchema, 201)
  async setUp(@Body({ schema: setupSchema }) body: Setup, @Reply reply: FastifyReply): Promise<Session> {
    return this.start(await this.links.createAdministrator(body.token, body.name, body.password), reply);
  }

  @Post('reset-password')
  @Access('public')
  @Answers('Choose a password with a one-time link, and sign in', sessionSchema)
  async resetPassword(
    @Body({ schema: passwordResetSchema }) body: PasswordReset,
    @Reply reply: FastifyReply,
  ): Promise<Session> {
    const user = await this.links.resetPassword(body.token, body.password);
    await this.passwords.forgive(reply.request.ip);
    return this.start(user, reply);
  }

  @Put('password')
  @Access('viewer', FILTERS_CLUSTERS)
  @Answers("Change the signed-in user's password, and end their other sessions", sessionSchema)
  async changePassword(
    @Body({ schema: passwordChangeSchema }) body: PasswordChange,
    @Reply reply: FastifyReply,
  ): Promise<Session> {
    const actor = await this.sessions.actorOf(reply.request);
    if (!actor) throw new Problem(409, 'not-signed-in', 'A token has no password. Sign in as a user.');
    const user = await this.passwords.check(actor.name, body.current, reply.request.ip);
    if (!user) throw new Problem(422, 'wrong-password', 'The current password is wrong.');
    return this.start(await this.passwords.replace(user, body.password), reply);
  }

  private async start(user: UserEntity, reply: FastifyReply): Promise<Session> {
    reply.request.actor = await this.sessions.start(user, reply);
    return this.describe(reply.request.actor);
  }

  private async describe(actor: Actor | undefined): Promise<Session> {
    return {
      user: actor ?? null,
      singleSignOn: !!this.config.singleSignOn,
      setupNeeded: !actor && (await this.links.setupNeeded()),
    };
  }
}
