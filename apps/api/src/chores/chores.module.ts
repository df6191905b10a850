import { Module } from '@nestjs/common';
import { ChoreServer } from './chore-server';

@Module({ providers: [ChoreServer] })
export class ChoresModule {}
