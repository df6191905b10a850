import { explainDraft, objectToWrite, preview, type Simulation } from '@berth/engine';
import { exportFiles } from '@berth/formats';
import type { Cluster, ExplainRequest, Export, ExportRequest, PreviewRequest, Results } from '@berth/model';

export interface Played extends Omit<Results, 'revision'> {
  end: Simulation;
}

export function play(start: Simulation, request: PreviewRequest): Played {
  const { steps, end } = preview(start, request, new Date());
  return { steps, objection: objectToWrite(start, request.steps, steps), end };
}

/** What can be asked of a cluster on the main thread or in a worker alike. Each answer is plain data. */
export const JOBS = {
  preview(start: Simulation, request: PreviewRequest): Omit<Played, 'end'> {
    const { steps, objection } = play(start, request);
    return { steps, objection };
  },

  write(start: Simulation, request: PreviewRequest): Omit<Played, 'end'> & { end: Cluster } {
    const played = play(start, request);
    return { ...played, end: played.end.cluster };
  },

  explain: (start: Simulation, request: ExplainRequest): ReturnType<typeof explainDraft> =>
    explainDraft(start, request, new Date()),

  export(
    start: Simulation,
    { steps = [], release, withSecrets }: ExportRequest & { withSecrets: boolean },
  ): Export {
    const { end } = preview(start, { steps }, new Date());
    return exportFiles(end.cluster, { release, withSecrets, droppedRules: end.standing().droppedRules });
  },
};

export type Job = keyof typeof JOBS;
export type RequestOf<Name extends Job> = Parameters<(typeof JOBS)[Name]>[1];
export type AnswerOf<Name extends Job> = ReturnType<(typeof JOBS)[Name]>;

export function runJob<Name extends Job>(
  job: Name,
  start: Simulation,
  request: RequestOf<Name>,
): AnswerOf<Name> {
  return JOBS[job](start, request as never) as AnswerOf<Name>;
}
