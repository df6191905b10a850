const QUANTITY =
  /^\+?(?<whole>\d*)(?:\.(?<fraction>\d*))?(?:[eE](?<exponent>[+-]?\d{1,2})|(?<suffix>[KMGTPE]i|[numkMGTPE]))?$/;

const POWERS_OF_TEN: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const POWERS_OF_TWO: Record<string, number> = { Ki: 10, Mi: 20, Gi: 30, Ti: 40, Pi: 50, Ei: 60 };

/**
 * A Kubernetes quantity in whole units of 10^`scale`, rounded up as Kubernetes does, or undefined if it is
 * malformed or negative. Worked out in integers, since 0.1 + 0.2 CPUs must be 300m and not 301m.
 */
function parseQuantity(text: string, scale: number): number | undefined {
  const { whole = '', fraction = '', exponent = '0', suffix = '' } = QUANTITY.exec(text)?.groups ?? {};
  if (whole + fraction === '') return undefined;
  const digits = BigInt(whole + fraction) << BigInt(POWERS_OF_TWO[suffix] ?? 0);
  const power = (POWERS_OF_TEN[suffix] ?? Number(exponent)) - fraction.length - scale;
  const factor = 10n ** BigInt(Math.abs(power));
  return Number(power >= 0 ? digits * factor : (digits + factor - 1n) / factor);
}

export const parseMillicores = (text: string): number | undefined => parseQuantity(text, -3);
export const parseBytes = (text: string): number | undefined => parseQuantity(text, 0);
