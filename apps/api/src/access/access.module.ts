import { Global, Module } from '@nestjs/common';
import { Authenticator } from './authenticator';
import { Gate } from './gate';

@Global()
@Module({ providers: [Authenticator, Gate], exports: [Authenticator] })
export class AccessModule {}
