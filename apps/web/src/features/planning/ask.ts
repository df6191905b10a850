import { api, ApiError, unwrap, type paths } from '../../api';

export type Question =
  | 'resilience'
  | 'resilience/impact'
  | 'resilience/failure'
  | 'resilience/safeguards'
  | 'resilience/capacity'
  | 'rescue'
  | 'maintenance'
  | 'rolling-update'
  | 'advice'
  | 'recipes'
  | 'node-pools/{pool}/growth';

type Operation<Route extends Question> = paths[`/api/v1/clusters/{name}/${Route}`]['post'];
export type QuestionOf<Route extends Question> =
  Operation<Route>['requestBody']['content']['application/json'];
export type AnswerTo<Route extends Question> =
  Operation<Route>['responses'][200]['content']['application/json'];

export interface Progress {
  stage: string;
  done: number;
  total: number;
}

type Line<Answer> = { progress: Progress } | { result: Answer } | { problem: { status: number } };

/** Asks in the form that answers in lines, so that long work shows how far it has come. */
export async function ask<Route extends Question>(
  route: Route,
  { name, pool = '' }: { name: string; pool?: string },
  body: QuestionOf<Route>,
  { signal, onProgress }: { signal?: AbortSignal; onProgress?: (progress: Progress) => void } = {},
): Promise<AnswerTo<Route>> {
  // Every question takes the same form, so the types of one route stand for all.
  const stream = await unwrap(
    api.POST(`/api/v1/clusters/{name}/${route}` as '/api/v1/clusters/{name}/node-pools/{pool}/growth', {
      params: { path: { name, pool } },
      headers: { accept: 'application/x-ndjson' },
      body,
      parseAs: 'stream',
      signal,
    }),
  );
  for await (const text of linesOf(stream!)) {
    const line = JSON.parse(text) as Line<AnswerTo<Route>>;
    if ('result' in line) return line.result;
    if ('problem' in line) throw new ApiError(line.problem.status, line.problem);
    onProgress?.(line.progress);
  }
  throw new Error('The server broke off its answer.');
}

async function* linesOf(stream: NonNullable<Response['body']>): AsyncGenerator<string> {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop()!;
    yield* lines;
  }
}
