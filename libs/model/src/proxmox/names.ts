import { z } from 'zod';
import { LIMITS } from '../limits';
import { textSchema } from '../text';

const name = z.string().max(LIMITS.nameLength);

export const proxmoxNodeNameSchema = name.regex(
  /^[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?$/,
  'use letters, digits and inner hyphens',
);

export const guestIdSchema = z.string().regex(/^(vm|ct):[1-9]\d{1,8}$/, 'write it as vm:100 or ct:100');

/** The id of a rule or a group. */
export const sectionIdSchema = name.regex(
  /^[A-Za-z][A-Za-z0-9_-]+$/,
  'use a letter, then one or more letters, digits, "_" or "-"',
);

/** A value that fits a `key value` line, and so cannot start another line in an exported file. */
export const lineSchema = textSchema.regex(/^[^\r\n]*$/, 'must be one line');

/** Keys of a section that Berth does not know, kept for export. */
export const unknownKeysSchema = z.record(name.regex(/^[A-Za-z0-9][^\s\0]*$/), lineSchema);
