import { Global, Module } from '@nestjs/common';
import { ClustersModule } from '../clusters';
import { ClusterGauges } from './cluster-gauges';
import { Metrics } from './metrics';
import { OperationsController } from './operations.controller';
import { RequestLog } from './request-log';

@Global()
@Module({
  imports: [ClustersModule],
  controllers: [OperationsController],
  providers: [Metrics, ClusterGauges, RequestLog],
  exports: [Metrics],
})
export class OperationsModule {}
