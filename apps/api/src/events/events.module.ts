import { Module } from '@nestjs/common';
import { EventsController } from './events.controller';
import { RevisionWatcher } from './revision-watcher';

@Module({ controllers: [EventsController], providers: [RevisionWatcher] })
export class EventsModule {}
