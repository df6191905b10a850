import { gunzipSync } from 'node:zlib';
import { objectToWrite, preview as previewSteps, type Preview, type Simulation } from '@berth/engine';
import { itemsOf, listOf, Refusal, type Objection, type PreviewRequest, type Results } from '@berth/model';
import { uniq } from 'es-toolkit';
import type { EntryContent } from '../../history/entry-content';
import type { Undo } from '../../history/history.schemas';
import { invert, type Inverse } from '../../history/undo/undo';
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
    return { ...inverse, notes: [...inverse.notes, ...notMovedBack(entry, end)], preview: steps, objection };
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

/** An import or a sync only finds where things are, so undoing it moves nothing back by hand. */
function notMovedBack({ moves, diff }: EntryContent, end: Simulation): string[] {
  const [places, guests] = [
    end.placement(),
    new Map(itemsOf(end.cluster, 'guests').map(({ id, node }) => [id, node])),
  ];
  const ids = uniq([
    ...moves
      .filter(
        ({ resource, from, action }) =>
          action === 'observed' && places[resource]?.nodes.includes(from) === false,
      )
      .map(({ resource }) => resource),
    ...diff.guests.flatMap(({ before, after }) =>
      before && after && before.node !== after.node && (guests.get(after.id) ?? before.node) !== before.node
        ? after.id
        : [],
    ),
  ]);
  if (ids.length === 0) return [];
  const total = Object.keys(places).length + guests.size;
  return [
    `Undoing restores settings, not places: ${ids.length} of ${total} will not be back on the node they had before (${listOf(ids)}). Move them, or import the earlier files again.`,
  ];
}
