import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { LiveFailure } from './failure';

/** A successful reply as it came. It is plain data, so another thread can parse it. */
export interface Reply {
  host: string;
  path: string;
  text: string;
}

const envelopeSchema = z.object({
  data: z.unknown(),
  message: z.string().optional(),
  errors: z.record(z.string(), z.string()).optional().catch(undefined),
});

/** Null if the text is not in the form that Proxmox gives every answer. */
export function envelopeOf(text: string): z.infer<typeof envelopeSchema> | null {
  const [, envelope] = attempt(() => envelopeSchema.parse(JSON.parse(text)));
  return envelope;
}

export function notProxmox(host: string, status: number): LiveFailure {
  return new LiveFailure('bad-reply', `${host} does not answer as Proxmox VE.`, status);
}

export function dataOf<Data>({ host, path, text }: Reply, schema: z.ZodType<Data>): Data {
  const envelope = envelopeOf(text);
  if (!envelope) throw notProxmox(host, 200);
  const { success, data, error } = schema.safeParse(envelope.data);
  if (success) return data;
  const where = error.issues[0]?.path.join('.') || 'the top';
  throw new LiveFailure('bad-reply', `${host} answered ${path} in an unknown form, at ${where}.`);
}
