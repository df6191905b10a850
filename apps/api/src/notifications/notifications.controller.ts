import { Body, Controller, Delete, Get, Param, Patch, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Access, Answers } from '../http';
import {
  attemptSchema,
  createdNotificationSchema,
  newNotificationSchema,
  notificationSchema,
  notificationSettingsSchema,
} from './notification.schemas';
import type {
  Attempt,
  CreatedNotification,
  NewNotification,
  Notification,
  NotificationSettings,
} from './notification.schemas';
import { Notifications } from './notifications.service';

const Id = (): ParameterDecorator => Param('id', { schema: z.guid() });

@ApiTags('Notifications')
@Controller('api/v1/notifications')
export class NotificationsController {
  constructor(private readonly notifications: Notifications) {}

  @Get()
  @Access('administrator')
  @Answers('List the notifications', z.object({ items: z.array(notificationSchema) }))
  async list(): Promise<{ items: Notification[] }> {
    return { items: await this.notifications.list() };
  }

  @Post()
  @Access('administrator')
  @Answers('Add a webhook or a mail notification', createdNotificationSchema, 201)
  create(@Body({ schema: newNotificationSchema }) body: NewNotification): Promise<CreatedNotification> {
    return this.notifications.create(body);
  }

  @Patch(':id')
  @Access('administrator')
  @Answers("Choose a notification's clusters", notificationSchema)
  change(
    @Id() id: string,
    @Body({ schema: notificationSettingsSchema }) settings: NotificationSettings,
  ): Promise<Notification> {
    return this.notifications.change(id, settings);
  }

  @Delete(':id')
  @Access('administrator')
  @Answers('Delete a notification')
  remove(@Id() id: string): Promise<void> {
    return this.notifications.remove(id);
  }

  @Post(':id/test')
  @Access('administrator')
  @Answers('Send a test message now', attemptSchema)
  test(@Id() id: string): Promise<Attempt> {
    return this.notifications.test(id);
  }
}
