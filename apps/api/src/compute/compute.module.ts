import { Global, Module } from '@nestjs/common';
import { Compute } from './compute';

@Global()
@Module({ providers: [Compute], exports: [Compute] })
export class ComputeModule {}
