/** The largest input Berth takes. Anything past these is refused before work starts on it. */
export const LIMITS = {
  nodes: 256,
  resources: 50_000,
  rules: 100_000,
  importBytes: 64 * 2 ** 20,
  importFiles: 100_000,
  timelineInputs: 20_000,
  /** Unpacked, with the logs that a report holds. */
  timelineBytes: 512 * 2 ** 20,
  stepsPerRequest: 600,
  changesPerRequest: 50_000,
  explanationsPerRequest: 500,
  nameLength: 256,
  textLength: 4096,
} as const;
