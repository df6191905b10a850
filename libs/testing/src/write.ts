import { objectToWrite, preview } from '@berth/engine';
import { Refusal } from '@berth/model';
import { NOW } from './shorthand';

/** The preview of one step, which is refused as a write of it would be. */
export function previewWrite(start, changes) {
  const steps = [{ changes }];
  const result = preview(start, { steps }, NOW);
  const objection = objectToWrite(start, steps, result.steps);
  if (objection) throw new Refusal(objection.code, objection.message);
  return result;
}
