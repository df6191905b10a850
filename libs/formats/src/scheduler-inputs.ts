import { isSchedulerInput, LIMITS, Refusal, type Finding, type SchedulerInput } from '@berth/model';
import { sortBy, sumBy } from 'es-toolkit';
import type { Input } from './files';
import { Unpacker } from './input/archives';
import { decodeText } from './input/text';
import { importPacemaker, isCib } from './pacemaker/import';
import { Report } from './report';

type Content = string | Uint8Array;

/** Pacemaker's scheduler inputs out of files, folders and archives, in the order in which they ran. */
export function readSchedulerInputs(given: Input[]): { inputs: SchedulerInput[]; findings: Finding[] } {
  const report = new Report();
  const { contents, textOf } = unpack(given);
  // A report holds the same input under several paths.
  const inputs = new Map<string, SchedulerInput & { order: number[] }>();
  let isSanitized = false;
  for (const file of contents.keys()) {
    try {
      const text = textOf(file);
      const { cluster } = importPacemaker({ [file]: text });
      const stamp = (name: string): number => Number(cluster.kept.cib?.attributes?.[name] ?? 0);
      const at = new Date(1000 * stamp('execution-date'));
      if (!(at.getTime() > 0 && at.getUTCFullYear() < 10_000))
        throw new Refusal('no-time', 'It has no execution-date, so the scheduler did not save it.');
      const number = Number(/-(\d+)(\.\w+)?$/.exec(file)?.[1] ?? 0);
      const order = [...['execution-date', 'admin_epoch', 'epoch', 'num_updates'].map(stamp), number];
      if (!inputs.has(order.join())) inputs.set(order.join(), { file, at, cluster, order });
      isSanitized ||= text.includes('value="****"');
    } catch (error) {
      const cause =
        error instanceof Refusal ? (error.details.findings as Finding[] | undefined)?.at(-1) : undefined;
      if (!(error instanceof Refusal) || cause?.code === 'past-limit') throw error;
      report.warn('unreadable-input', `Left out. ${(cause ?? error).message}`, { file });
    }
  }
  if (inputs.size === 0)
    report.refuse(
      'no-inputs',
      'Found no scheduler input. Give /var/lib/pacemaker/pengine, or the archive of crm_report.',
    );
  if (isSanitized)
    report.warn(
      'sanitized',
      'crm_report has replaced passwords, so Berth may show restarts for them that never were.',
    );
  const byOrder = [0, 1, 2, 3, 4].map((i) => (input: { order: number[] }) => input.order[i]);
  return { inputs: sortBy([...inputs.values()], byOrder), findings: report.list() };
}

/** The CIB of one of those inputs. */
export function schedulerInputText(given: Input[], file: string): string {
  const { contents, textOf } = unpack(given);
  if (!contents.has(file)) throw new Refusal('unknown-input', 'The files hold no such scheduler input.');
  return textOf(file);
}

/** Opens the archives. An input is decompressed only when it is asked for, so few are held as text at once. */
function unpack(given: Input[]): { contents: Map<string, Content>; textOf: (file: string) => string } {
  const report = new Report();
  if (sumBy(given, ({ content }) => content?.length ?? 0) > LIMITS.importBytes)
    report.refuse('past-limit', `A timeline takes at most ${LIMITS.importBytes / 2 ** 20} MiB of files.`);
  const unpacker = new Unpacker(isSchedulerInput, LIMITS.timelineBytes);
  const contents = new Map<string, Content>();
  for (const { path, content, isOptional } of given) {
    if (content === undefined) continue;
    if (isSchedulerInput(path)) contents.set(path, content);
    else if (!isOptional) {
      const plain = typeof content === 'string' ? content : unpacker.decompress(path, content);
      const members = typeof plain === 'string' ? undefined : unpacker.members(path, plain);
      if (!members) contents.set(path, plain);
      for (const [name, bytes] of members ?? [])
        if (bytes) contents.set(`${path}/${name.replace(/^\.?\//, '')}`, bytes);
    }
  }
  if (contents.size > LIMITS.timelineInputs)
    report.refuse(
      'past-limit',
      `A timeline takes at most ${LIMITS.timelineInputs} inputs. Leave out the older ones.`,
    );

  const textOf = (file: string): string => {
    const content = contents.get(file)!;
    const text = typeof content === 'string' ? content : decodeText(unpacker.decompress(file, content));
    if (text.length > LIMITS.importBytes || !isCib(text))
      throw new Refusal('not-a-cib', 'It is no CIB that Berth reads.');
    return text;
  };
  return { contents, textOf };
}
