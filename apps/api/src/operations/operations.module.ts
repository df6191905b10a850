import { Global, Module } from '@nestjs/common';
import { Metrics } from './metrics';
import { OperationsController } from './operations.controller';
import { RequestLog } from './request-log';

@Global()
@Module({ controllers: [OperationsController], providers: [Metrics, RequestLog], exports: [Metrics] })
export class OperationsModule {}
