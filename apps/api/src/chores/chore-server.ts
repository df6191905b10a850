import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { DatabaseServer } from '../database/database-server';
import { toProblem } from '../http';
import { doChore, type ChoreName } from './chores';

/** A command that stops reading must not keep the database's one connection. */
const IDLE_LIMIT_MS = 15_000;

/** Only one process can open the embedded database. So a running server does the command's chores, over its lock. */
@Injectable()
export class ChoreServer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly http = createServer((request, response) => void this.answer(request, response));

  constructor(
    private readonly server: DatabaseServer,
    private readonly database: DataSource,
  ) {}

  onApplicationBootstrap(): void {
    const lock = this.server.embedded?.lock;
    if (lock)
      lock.onVisitor = (socket) => void this.http.setTimeout(IDLE_LIMIT_MS).emit('connection', socket);
  }

  onModuleDestroy(): void {
    this.http.closeAllConnections();
  }

  private async answer({ url = '' }: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, name, argument = ''] = url.split('/');
    try {
      const output = doChore(name as ChoreName, this.database, decodeURIComponent(argument));
      await pipeline(output, response, { end: false });
      response.end();
    } catch (error) {
      if (response.headersSent) response.destroy();
      else response.writeHead(400).end(toProblem(error).message);
    }
  }
}
