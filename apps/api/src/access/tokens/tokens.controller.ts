import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Access, Actor, Answers } from '../../http';
import { accountNameSchema } from '../credentials';
import { issuedTokenSchema, newTokenSchema, tokenSchema } from './token.schemas';
import type { IssuedToken, NewToken, Token } from './token.schemas';
import { Tokens } from './tokens';

@ApiTags('Tokens')
@Controller('api/v1/tokens')
export class TokensController {
  constructor(private readonly tokens: Tokens) {}

  @Get()
  @Access('administrator')
  @Answers('List the API tokens', z.object({ items: z.array(tokenSchema) }))
  async list(): Promise<{ items: Token[] }> {
    return { items: await this.tokens.list() };
  }

  @Post()
  @Access('administrator')
  @Answers('Issue an API token', issuedTokenSchema, 201)
  issue(@Body({ schema: newTokenSchema }) token: NewToken, @Actor() actor: Actor): Promise<IssuedToken> {
    return this.tokens.issue(token, actor);
  }

  @Delete(':name')
  @Access('administrator')
  @Answers('Revoke an API token')
  revoke(@Param('name', { schema: accountNameSchema }) name: string): Promise<void> {
    return this.tokens.revoke(name);
  }
}
