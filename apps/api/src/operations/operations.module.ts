import { Global, Module } from '@nestjs/common';
import { ClusterStorageModule } from '../clusters';
import { ClusterGauges } from './cluster-gauges';
import { Metrics } from './metrics';
import { OperationsController } from './operations.controller';
import { RequestLog } from './request-log';

@Global()
@Module({
  imports: [ClusterStorageModule],
  controllers: [OperationsController],
  providers: [Metrics, ClusterGauges, RequestLog],
  exports: [Metrics],
})
export class OperationsModule {}
