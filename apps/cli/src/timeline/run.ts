import { readSchedulerInputs } from '@berth/formats';
import {
  countOf,
  foldQuiet,
  followResource,
  isSchedulerInput,
  unknown,
  type TimelineTransition,
} from '@berth/model';
import { timelineOf } from '@berth/planning';
import { EXIT } from '../exit-codes';
import { readInputs } from '../files';
import { exitWith, findingLine } from '../findings';
import { print, printJson } from '../terminal';

export interface TimelineOptions {
  resource?: string;
  all?: boolean;
  json?: boolean;
}

export function timelineCommand(paths: string[], options: TimelineOptions): Promise<void> {
  return exitWith(() => run(paths, options), options.json);
}

async function run(paths: string[], { resource, all, json }: TimelineOptions): Promise<number> {
  const given = await readInputs(paths, { file: isSchedulerInput, folder: (_, isLink) => !isLink });
  const { inputs, findings } = readSchedulerInputs(given);
  const { resources, transitions: every } = timelineOf(inputs);
  if (resource !== undefined && !resources.includes(resource)) throw unknown('resource', resource);
  const transitions = resource === undefined ? every : followResource(every, resource);
  if (json) printJson({ resources, transitions, findings });
  else {
    print(findings.map(findingLine), process.stderr);
    const runs = foldQuiet(transitions);
    print(
      runs.flatMap((run) =>
        run[0]!.quiet && !all ? [`(${countOf(run.length, 'quiet transition')})`, ''] : run.flatMap(describe),
      ),
    );
  }
  return EXIT.ok;
}

function describe({ at, dc, file, events, decisions, caveats }: TimelineTransition): string[] {
  return [
    `${at.slice(0, 19).replace('T', ' ')} UTC  DC ${dc ?? 'unknown'}  ${file}`,
    ...events.map(({ message }) => `  ${message}`),
    ...decisions.flatMap(({ message, why }) => [`  > ${message}`, `      ${why}`]),
    ...caveats.map((caveat) => `  Not modelled: ${caveat}`),
    '',
  ];
}
