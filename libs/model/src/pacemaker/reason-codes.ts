/** Codes of reasons and score parts that only Pacemaker gives. */
export const PACEMAKER_REASON_CODES = [
  'base-score',
  'stickiness',
  'inherited',
  'health',
  'ticket',
  'shutdown-lock',
  'failure',
  'discovery',
  'opt-in',
  'target-role',
  'unmanaged',
  'capacity',
  'order',
  'clone-limit',
  'promotion',
] as const;
