import { gunzipSync } from 'node:zlib';
import { objectToWrite, preview as previewSteps, type Preview } from '@berth/engine';
import { invert, notMovedBack, type EntryContent, type Inverse, type Undo } from '@berth/history';
import { Refusal, type Objection, type PreviewRequest, type Results } from '@berth/model';
import { refuseHugeAnswer, valuesToExplain } from './answer-size';
import type { Start } from './start';

// Jobs that apply changes.

export function preview(start: Start, request: PreviewRequest): Results {
  const { steps, objection } = tryOut(start, request);
  return { revision: start.revision, steps, objection };
}

/** A preview with the state that it ends in, unless that may not be stored. */
export function write(start: Start, request: PreviewRequest): Preview {
  const { steps, end, objection } = tryOut(start, request);
  if (objection) throw new Refusal(objection.code, objection.message, { steps });
  return { steps, end };
}

/** A draft that the cluster no longer takes is still worth showing, with the cause. */
export function undo(start: Start, packedEntry: Uint8Array): Inverse & Pick<Undo, 'preview' | 'objection'> {
  const entry = JSON.parse(gunzipSync(packedEntry).toString()) as EntryContent;
  const inverse = invert(entry, start.simulation.cluster);
  try {
    const { steps, objection, end } = tryOut(start, { steps: inverse.steps });
    return {
      ...inverse,
      notes: [...inverse.notes, ...notMovedBack(entry, end.cluster, end.placement())],
      preview: steps,
      objection,
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...inverse, preview: [], objection: { code: error.code, message: error.message } };
  }
}

function tryOut({ simulation, now }: Start, request: PreviewRequest): Preview & { objection?: Objection } {
  const { include = [], explain = [], motion = [] } = request;
  const { nodes, resources } = simulation.cluster;
  const perResource = Number(include.includes('placement')) + (include.includes('scores') ? nodes.length : 0);
  const perStep =
    resources.length * perResource + valuesToExplain(simulation, explain.length + motion.length);
  refuseHugeAnswer(request.steps.length * perStep, 'Ask for fewer steps, or include less.');
  const { steps, end } = previewSteps(simulation, request, now);
  return { steps, end, objection: objectToWrite(simulation, request.steps, steps) };
}
