import type { LoggerService } from '@nestjs/common';
import { pino, destination, stdTimeFunctions, type Level, type Logger } from 'pino';

/** What Nest says of its own start-up. A failure there is thrown too, and the command reports it. */
const FRAMEWORK = /^(Nest\w+|InstanceLoader|Route\w+|TypeOrmModule|ExceptionHandler)$/;

/** Behind Nest's `Logger`: one JSON object a line, on standard error. Takes a text, an error or `{ msg, ...fields }`. */
export class JsonLogger implements LoggerService {
  private readonly pino: Logger;

  constructor(level: string) {
    const formatters = { level: (label: string) => ({ level: label }) };
    this.pino = pino({ level, formatters, timestamp: stdTimeFunctions.isoTime }, destination(2));
  }

  debug(message: unknown, ...rest: unknown[]): void {
    this.write('debug', message, rest);
  }

  log(message: unknown, ...rest: unknown[]): void {
    this.write('info', message, rest);
  }

  warn(message: unknown, ...rest: unknown[]): void {
    this.write('warn', message, rest);
  }

  error(message: unknown, ...rest: unknown[]): void {
    this.write('error', message, rest);
  }

  private write(level: Level, message: unknown, rest: unknown[]): void {
    const context = rest.at(-1);
    this.pino[FRAMEWORK.test(String(context)) ? 'debug' : level]({ context, ...fieldsOf(message) });
  }
}

/** An error's own fields stay out: those of a failed query hold its parameters. */
function fieldsOf(message: unknown): object {
  if (message instanceof Error) return { msg: message.message, stack: message.stack };
  return typeof message === 'object' && message ? message : { msg: message };
}
