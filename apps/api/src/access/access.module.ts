import { Global, Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Authenticator } from './authenticator';
import { Gate } from './gate';
import { KnownActors } from './known-actors';
import { AuthController } from './sessions/auth.controller';
import { Cookies } from './sessions/cookies';
import { PasswordAttemptEntity } from './sessions/password-attempt.entity';
import { Passwords } from './sessions/passwords';
import { SessionEntity } from './sessions/session.entity';
import { Sessions } from './sessions/sessions';
import { SingleSignOnController } from './single-sign-on/single-sign-on.controller';
import { TokenEntity } from './tokens/token.entity';
import { Tokens } from './tokens/tokens';
import { TokensController } from './tokens/tokens.controller';
import { OneTimeLinkEntity } from './users/one-time-link.entity';
import { OneTimeLinks } from './users/one-time-links';
import { UserEntity } from './users/user.entity';
import { Users } from './users/users';
import { UsersController } from './users/users.controller';

export const ACCESS_ENTITIES = [
  UserEntity,
  TokenEntity,
  SessionEntity,
  OneTimeLinkEntity,
  PasswordAttemptEntity,
];

@Global()
@Module({
  imports: [TypeOrmModule.forFeature(ACCESS_ENTITIES)],
  controllers: [AuthController, SingleSignOnController, UsersController, TokensController],
  providers: [KnownActors, Authenticator, Cookies, Gate, OneTimeLinks, Passwords, Sessions, Tokens, Users],
  exports: [Authenticator, KnownActors],
})
export class AccessModule {}
