import { Module } from '@nestjs/common';
import { ChoreDesk } from './chore-desk';

@Module({ providers: [ChoreDesk] })
export class ChoresModule {}
