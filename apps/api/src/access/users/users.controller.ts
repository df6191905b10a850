import { Body, Controller, Delete, Get, Param, Patch, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Access, Answers } from '../../http';
import { accountNameSchema } from '../credentials';
import { OneTimeLinks } from './one-time-links';
import { linkSchema, newUserSchema, userSchema, userSettingsSchema } from './user.schemas';
import type { Link, NewUser, User, UserSettings } from './user.schemas';
import { Users } from './users';

const UserName = Param('name', { schema: accountNameSchema });

@ApiTags('Users')
@Controller('api/v1/users')
export class UsersController {
  constructor(
    private readonly users: Users,
    private readonly links: OneTimeLinks,
  ) {}

  @Get()
  @Access('administrator')
  @Answers('List the users', z.object({ items: z.array(userSchema) }))
  async list(): Promise<{ items: User[] }> {
    return { items: await this.users.list() };
  }

  @Post()
  @Access('administrator')
  @Answers('Add a user', userSchema, 201)
  create(@Body({ schema: newUserSchema }) user: NewUser): Promise<User> {
    return this.users.create(user);
  }

  @Patch(':name')
  @Access('administrator')
  @Answers("Change a user's role or clusters", userSchema)
  update(
    @UserName name: string,
    @Body({ schema: userSettingsSchema }) settings: UserSettings,
  ): Promise<User> {
    return this.users.update(name, settings);
  }

  @Delete(':name')
  @Access('administrator')
  @Answers('Remove a user, and end their sessions')
  remove(@UserName name: string): Promise<void> {
    return this.users.remove(name);
  }

  @Post(':name/password-link')
  @Access('administrator')
  @Answers('Make a one-time link at which the user chooses a password', linkSchema, 201)
  passwordLink(@UserName name: string): Promise<Link> {
    return this.links.forPassword(name);
  }
}
