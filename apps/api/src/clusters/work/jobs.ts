import { explainDraft, objectToWrite, preview, simulate, type Simulation } from '@berth/engine';
import { exportFiles, importFiles, pcsCommands, type Files } from '@berth/formats';
import {
  Refusal,
  type Cluster,
  type Diff,
  type ExplainRequest,
  type ExportRequest,
  type Finding,
  type Move,
  type PreviewRequest,
  type ProxmoxCluster,
  type Results,
  type Step,
} from '@berth/model';
import { omit } from 'es-toolkit';
import { describeMigration } from '../groups-migration';
import { observedMoves, reimported, synced } from '../refresh';
import {
  effortToCompare,
  effortToCompile,
  effortToDetail,
  effortToExport,
  effortToImport,
  effortToPlay,
} from './effort';

interface Job<Request, Answer> {
  effort: (cluster: Cluster, request: Request) => number;
  /** The answer is plain data, but for the `end` of an `Ending`. */
  run: (start: Simulation, request: Request) => Answer;
}

const job = <Answer, Request = undefined>(definition: Job<Request, Answer>): Job<Request, Answer> =>
  definition;

/** The state that a job leads to. One that a worker delivers comes with its difference from the start. */
export interface Ending {
  end: Simulation;
  diff?: Diff;
}

export interface Played extends Omit<Results, 'revision'>, Ending {}

export interface Imported extends Ending {
  findings: Finding[];
}

/** A cluster that has been read again. */
interface Refreshed extends Ending {
  moves: Move[];
}

function refreshed(start: Simulation, cluster: Cluster): Refreshed {
  const end = simulate(cluster, new Date());
  return { end, moves: observedMoves(start.placement(), end.placement()) };
}

const play = job({
  effort(cluster, { steps, include, explain = [], motion = [] }: PreviewRequest) {
    const details = { include, explained: explain.length, moved: motion.length };
    return effortToPlay(cluster, steps) + effortToDetail(cluster, details, steps.length);
  },
  run(start, request): Played {
    const { steps, end } = preview(start, request, new Date());
    return { steps, objection: objectToWrite(start, request.steps, steps), end };
  },
});

const after = (start: Simulation, steps: Step[] = []): Simulation =>
  preview(start, { steps }, new Date()).end;

/** What can be asked of a cluster on the main thread or in a worker alike. */
export const JOBS = {
  play,

  preview: job({ effort: play.effort, run: (start, request) => omit(play.run(start, request), ['end']) }),

  explain: job({
    effort: (cluster, { steps, resources, motion }: ExplainRequest) =>
      effortToPlay(cluster, steps) +
      effortToDetail(cluster, { explained: resources.length, moved: motion ? resources.length : 0 }),
    run: (start, request) => explainDraft(start, request, new Date()),
  }),

  export: job({
    effort: (cluster, { steps }: ExportRequest & { withSecrets: boolean }) =>
      effortToPlay(cluster, steps) + effortToExport(cluster),
    run(start, { steps, release, withSecrets }) {
      const end = after(start, steps);
      return exportFiles(end.cluster, { release, withSecrets, droppedRules: end.standing().droppedRules });
    },
  }),

  pcs: job({
    effort: (cluster, steps: Step[]) => effortToPlay(cluster, steps),
    run(start, steps) {
      const [before, { cluster }] = [start.cluster, after(start, steps)];
      if (before.manager !== 'pacemaker' || cluster.manager !== 'pacemaker')
        throw new Refusal('wrong-manager', 'pcs is for Pacemaker clusters only.');
      return pcsCommands(
        before,
        cluster,
        steps.flatMap(({ changes }) => changes),
      );
    },
  }),

  groupsMigration: job({
    effort: (cluster) => effortToPlay(cluster, [], 2),
    run: describeMigration,
  }),

  import: job({
    effort: (_, files: Files) => effortToImport(files),
    run(_, files): Imported {
      const { cluster, findings } = importFiles(files);
      return { findings, end: simulate(cluster, new Date()) };
    },
  }),

  reimport: job({
    effort: (cluster, files: Files) => effortToCompile(cluster) + effortToImport(files),
    run(start, files): Imported & Refreshed {
      const { cluster, findings } = importFiles(files);
      return { findings, ...refreshed(start, reimported(start.cluster, cluster)) };
    },
  }),

  sync: job({
    effort: (_, read: ProxmoxCluster) => effortToCompare(read),
    run(start, read): Partial<Refreshed> {
      const after = synced(start.cluster as ProxmoxCluster, read);
      return after ? refreshed(start, after) : {};
    },
  }),

  compile: job({
    effort: effortToCompile,
    run: (start) => ({ end: start }),
  }),
};

export type JobName = keyof typeof JOBS;
export type RequestOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]['run']>[1];
export type AnswerOf<Name extends JobName> = ReturnType<(typeof JOBS)[Name]['run']>;

export function jobNamed<Name extends JobName>(name: Name): Job<RequestOf<Name>, AnswerOf<Name>> {
  return JOBS[name] as never;
}
