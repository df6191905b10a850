import { preview, simulate } from '@berth/engine';
import { NOW, proxmoxCluster } from '@berth/testing';

/** Takes a sketched cluster through steps, each a change or a list of changes, and gives each step's result. */
export function run(sketch, ...steps) {
  const request = {
    include: ['placement', 'diff'],
    steps: steps.map((step) => ({ changes: [step].flat() })),
  };
  const { steps: results, end } = preview(start(sketch), request, NOW);
  return Object.assign(
    results.map((result) => ({ ...result, told: result.moves.map(tell) })),
    { end },
  );
}

export const start = (sketch) => simulate(proxmoxCluster(sketch), NOW);

const tell = ({ resource, from, to, action, reason }) => `${resource} ${from}>${to} ${action} ${reason.code}`;

export const THREE_EMPTY = { pve1: [], pve2: [], pve3: [] };
