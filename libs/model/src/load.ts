import { maxBy } from 'es-toolkit';
import { z } from 'zod';
import { nodeLoadSchema, type Meter, type NodeLoad } from './result';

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

export type Fullness = Pick<Peak, 'basis' | 'percent'>;

/** Nearly every cluster hands out more virtual CPUs than it has, so where their use is measured only that counts. */
export function isJudged({ unit, used }: Meter, basis: Peak['basis']): boolean {
  return used === null ? basis === 'configured' : basis === 'used' || unit !== 'cpus';
}

/** How full a meter is: the higher of the readings that count. Null if the node's size is unknown. */
export function fullnessOf(meter: Meter): Fullness | null {
  const { capacity, configured, used } = meter;
  if (!capacity) return null;
  return used === null || (configured >= used && isJudged(meter, 'configured'))
    ? { basis: 'configured', percent: (100 * configured) / capacity }
    : { basis: 'used', percent: (100 * used) / capacity };
}

export function fitAt(percent: number, warningLevel = DEFAULT_WARNING_LEVEL): Exclude<Fit, 'size-unknown'> {
  return percent > 100 ? 'does-not-fit' : percent > warningLevel ? 'above-warning' : 'fits';
}

export function isTooFull(fit: Fit): boolean {
  return fit === 'above-warning' || fit === 'does-not-fit';
}

/** Percent of a node's memory. Where use is not measured, what is configured stands for it. */
export function memoryInUse({ meters }: NodeLoad): number | undefined {
  const memory = meters.find(({ unit }) => unit === 'bytes');
  return memory?.capacity ? (100 * (memory.used ?? memory.configured)) / memory.capacity : undefined;
}

/** The kernel would swap, or kill guests. */
export function isOutOfMemory(load: NodeLoad): boolean {
  return (memoryInUse(load) ?? 0) > 100;
}

export function judgeLoad(load: NodeLoad, warningLevel = DEFAULT_WARNING_LEVEL): JudgedLoad {
  const { node, running, unsized, meters } = load;
  const peak = highestPeak(
    meters.map((meter) => {
      const fullness = fullnessOf(meter);
      return fullness && { node, meter: meter.name, basis: fullness.basis, percent: fullness.percent };
    }),
  );
  return { node, running, unsized, meters, peak, fit: fitOf(load, peak?.percent ?? 0, warningLevel) };
}

/** The worst fit and the highest peak among the nodes. */
export function judgeTogether(loads: readonly JudgedLoad[]): Pick<JudgedLoad, 'fit' | 'peak'> {
  return {
    fit: fitSchema.options.findLast((fit) => loads.some((load) => load.fit === fit)) ?? 'fits',
    peak: highestPeak(loads.map(({ peak }) => peak)),
  };
}

/** "pve2 at 59% of memory configured". */
export function describePeak({ node, meter, basis, percent }: Peak): string {
  const reading = `${meter === 'cpu' ? 'CPU' : meter} ${basis === 'used' ? 'in use' : basis}`;
  return `${node} at ${Math.round(percent)}% of ${reading}`;
}

function highestPeak(peaks: (Peak | null)[]): Peak | null {
  return maxBy(peaks, (peak) => peak?.percent ?? -1) ?? null;
}

/** What is known can already be too much. It only fits if everything is known. */
function fitOf({ running, unsized, meters }: NodeLoad, percent: number, warningLevel: number): Fit {
  if (meters.some(({ capacity, configured }) => capacity === 0 && configured > 0)) return 'does-not-fit';
  const fit = fitAt(percent, warningLevel);
  const isNodeSized = meters.length > 0 && meters.every(({ capacity }) => capacity !== null);
  return fit === 'fits' && running > 0 && (unsized > 0 || !isNodeSized) ? 'size-unknown' : fit;
}
