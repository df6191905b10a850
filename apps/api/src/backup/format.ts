import { z } from 'zod';

// A backup is gzipped JSON, one value a line: a header, then each table's heading and rows, then an end mark.
// A row is an array of PostgreSQL's own text for each column, which every release reads back exactly.

export const FORMAT_VERSION = 1;

export const headerSchema = z.object({
  format: z.literal('berth-backup'),
  version: z.int(),
  release: z.string(),
  createdAt: z.string(),
  /** The schema that the rows fit. */
  migrations: z.array(z.string()),
});
export type Header = z.infer<typeof headerSchema>;

export const headingSchema = z.object({ table: z.string(), columns: z.array(z.string()) });
export type Heading = z.infer<typeof headingSchema>;

export const rowSchema = z.array(z.string().nullable());
export type Row = z.infer<typeof rowSchema>;

export const endSchema = z.object({
  rows: z.int(),
  /** The keys that the encrypted values need. */
  keyIds: z.array(z.string()),
});
export type End = z.infer<typeof endSchema>;

export const lineSchema = z.union([rowSchema, headingSchema, endSchema]);
