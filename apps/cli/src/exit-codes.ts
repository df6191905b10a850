export const EXIT = { ok: 0, problems: 1, badInput: 2 } as const;
