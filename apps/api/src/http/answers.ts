import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { z } from 'zod';

/** Sets a route's status, and documents it. The schema describes the body, and is never run on it. */
export function Answers(summary: string, schema?: z.ZodType, status = schema ? 200 : 204): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, description: 'Success.', standardSchema: schema }),
  );
}
