import { nodeLoadSchema, type Meter, type NodeLoad } from '@berth/model';
import { maxBy } from 'es-toolkit';
import { z } from 'zod';

export const DEFAULT_WARNING_LEVEL = 90;

export const warningLevelSchema = z
  .number()
  .min(1)
  .max(100)
  .describe("Percent of a node's size. Default 90.");

/** From best to worst. */
export const fitSchema = z
  .enum(['fits', 'size-unknown', 'above-warning', 'does-not-fit'])
  .meta({ id: 'Fit' });
export type Fit = z.infer<typeof fitSchema>;

export const peakSchema = z
  .object({
    node: z.string(),
    meter: z.string(),
    basis: z.enum(['configured', 'used']),
    percent: z.number(),
  })
  .meta({ id: 'Peak' });
export type Peak = z.infer<typeof peakSchema>;

export const judgedLoadSchema = nodeLoadSchema
  .extend({ fit: fitSchema, peak: peakSchema.nullable().describe('Its fullest meter.') })
  .meta({ id: 'JudgedLoad' });
export type JudgedLoad = z.infer<typeof judgedLoadSchema>;

export function judgeLoad(load: NodeLoad, warningLevel: number): JudgedLoad {
  const { node, running, unsized, meters } = load;
  const peak = highestPeak(meters.flatMap((meter) => readings(node, meter)));
  return { node, running, unsized, meters, peak, fit: fitOf(load, peak?.percent ?? 0, warningLevel) };
}

/** The worst fit and the highest peak among the nodes. */
export function judgeTogether(loads: readonly JudgedLoad[]): Pick<JudgedLoad, 'fit' | 'peak'> {
  return {
    fit: fitSchema.options.findLast((fit) => loads.some((load) => load.fit === fit)) ?? 'fits',
    peak: highestPeak(loads.flatMap(({ peak }) => peak ?? [])),
  };
}

export function isTooFull(fit: Fit): boolean {
  return fit === 'above-warning' || fit === 'does-not-fit';
}

const highestPeak = (peaks: Peak[]): Peak | null => maxBy(peaks, ({ percent }) => percent) ?? null;

function readings(node: string, { name, unit, capacity, configured, used }: Meter): Peak[] {
  if (!capacity) return [];
  const reading = (basis: Peak['basis'], amount: number): Peak => ({
    node,
    meter: name,
    basis,
    percent: (100 * amount) / capacity,
  });
  if (used === null) return [reading('configured', configured)];
  // Nearly every cluster hands out more virtual CPUs than it has, so what counts is how busy they are.
  if (unit === 'cpus') return [reading('used', used)];
  return [reading('configured', configured), reading('used', used)];
}

/** What is known can already be too much. It only fits if everything is known. */
function fitOf({ running, unsized, meters }: NodeLoad, percent: number, warningLevel: number): Fit {
  if (percent > 100 || meters.some(({ capacity, configured }) => capacity === 0 && configured > 0)) {
    return 'does-not-fit';
  }
  if (percent > warningLevel) return 'above-warning';
  const isNodeSized = meters.length > 0 && meters.every(({ capacity }) => capacity !== null);
  return running > 0 && (unsized > 0 || !isNodeSized) ? 'size-unknown' : 'fits';
}
