import { gunzipSync } from 'node:zlib';
import { objectToWrite, preview as previewSteps, type Simulation } from '@berth/engine';
import { Refusal, type PreviewRequest, type Results, type StepResult } from '@berth/model';
import type { EntryContent } from '../../history/entry-content';
import type { Undo } from '../../history/history.schemas';
import { invert, type Inverse } from '../../history/undo/undo';
import type { Start } from './start';

// Jobs that apply changes.

export function preview({ revision, simulation, now }: Start, request: PreviewRequest): Results {
  const { steps } = previewSteps(simulation, request, now);
  return { revision, steps, objection: objectToWrite(simulation, request.steps, steps) };
}

/** A preview with the state that it ends in, unless that may not be stored. */
export function write(
  { simulation, now }: Start,
  request: PreviewRequest,
): { steps: StepResult[]; end: Simulation } {
  const { steps, end } = previewSteps(simulation, request, now);
  const objection = objectToWrite(simulation, request.steps, steps);
  if (objection) throw new Refusal(objection.code, objection.message, { steps });
  return { steps, end };
}

/** A draft that the cluster no longer takes is still worth showing, with the cause. */
export function undo(start: Start, packedEntry: Uint8Array): Inverse & Pick<Undo, 'preview' | 'objection'> {
  const entry = JSON.parse(gunzipSync(packedEntry).toString()) as EntryContent;
  const inverse = invert(entry, start.simulation.cluster);
  try {
    const { steps, objection } = preview(start, { steps: inverse.steps });
    return { ...inverse, preview: steps, objection };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...inverse, preview: [], objection: { code: error.code, message: error.message } };
  }
}
