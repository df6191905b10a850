import { INFINITY, listOf, type Assumption, type Unsupported } from '@berth/model';
import { uniq } from 'es-toolkit';
import { interleaves } from '../assign/follow';
import type { Config } from '../config/config';
import type { Colocation, ResourceSpec } from '../config/spec';
import type { Run } from '../scheduler';

export function unsupportedOf(run: Run): Unsupported[] {
  const { cluster, config } = run;
  const { bundles, remoteConnections: connections } = config;
  const found: (Unsupported | false)[] = [
    bundles.length > 0 && {
      code: 'bundle',
      message: `Berth does not place bundles (${listOf(bundles)}), nor count the room that they take.`,
      resources: bundles,
    },
    connections.length > 0 && {
      code: 'remote-node',
      message: `Berth does not model the remote or guest nodes of ${listOf(connections)}, nor what runs on them.`,
      resources: connections,
    },
    cluster.kept.constraints?.children !== undefined && {
      code: 'unread-constraint',
      message: 'The CIB has constraints that Berth could not read. They are kept, but not applied.',
    },
    run.isExhausted && {
      code: 'too-complex',
      message: 'The colocation rules join resources along too many paths for Berth to weigh them all.',
    },
  ];
  return [...found.filter((item) => item !== false), ...blockedChains(run), ...faultsOfRelease(run)];
}

/**
 * In a chain of clones that are both ordered and colocated, the order in which Pacemaker walks its graph of
 * actions decides whether a start that is blocked reaches a dependent that is only colocated.
 */
function blockedChains(run: Run): Unsupported[] {
  const isOrdered = ({ dependent, primary }: Colocation): boolean =>
    dependent.top.orders.some(
      ({ firsts, second, mandatory }) => mandatory && second === dependent && firsts.includes(primary),
    );
  const blocking = ({ toPrimaries }: ResourceSpec): Colocation[] =>
    toPrimaries.filter(
      ({ score, primary }) =>
        score === INFINITY &&
        primary.kind === 'clone' &&
        run.resource(primary).primitives.every((one) => run.flags.noStart.has(one)),
    );
  const isDeepInChain = (clone: ResourceSpec, depth: number): boolean =>
    depth === 0 || blocking(clone).some((one) => isOrdered(one) && isDeepInChain(one.primary, depth - 1));
  const rules = (run.flags.noStart.size > 0 ? run.roots : [])
    .flatMap(({ spec }) => blocking(spec))
    .filter((colocation) => !isOrdered(colocation) && isDeepInChain(colocation.primary, 2))
    .flatMap(({ rule }) => rule ?? []);
  const message = `A chain of clones cannot start, and Pacemaker may or may not hold back what only runs with its end (${listOf(rules)}). An order beside that colocation would make it certain.`;
  return rules.length > 0 ? [{ code: 'blocked-chain', message, rules }] : [];
}

/** Where an older release has a fault that Berth does not copy. */
function faultsOfRelease({ properties: { release }, config, outscoredGroups }: Run): Unsupported[] {
  if (!release.keepsOnlyOnBestNode) return [];
  const decline = (what: string, names: string[], field: 'rules' | 'resources'): Unsupported[] => {
    const message = `Pacemaker ${release.name} handles ${what} (${listOf(uniq(names))}) in a way that Berth does not follow. 2.1.7 and later do not.`;
    return names.length > 0 ? [{ code: 'older-release', message, [field]: uniq(names) }] : [];
  };
  const interleaved = config.colocations.filter(
    (colocation) =>
      colocation.primary.kind === 'clone' && colocation.score < INFINITY && interleaves(colocation),
  );
  const optional = config.orders.filter(({ mandatory }) => !mandatory);
  const repeated = optional.filter(({ firsts, second }) =>
    second.top.orders.some(
      (other) => other.mandatory && other.rule && other.second === second && other.firsts[0] === firsts[0],
    ),
  );
  return [
    ...decline('a cloned group with a better node than its own', [...outscoredGroups], 'resources'),
    ...decline(
      'interleaved clones whose colocation is not INFINITY',
      interleaved.map(({ rule }) => rule!),
      'rules',
    ),
    ...decline(
      'an optional order that repeats a mandatory one',
      repeated.map(({ rule }) => rule!),
      'rules',
    ),
  ];
}

export function assumptionsOf({ properties: { release } }: Config): Assumption[] {
  if (!release.isUntested) return [];
  const message = `Berth supposes that Pacemaker ${release.name} places resources as 2.1.5 does, the oldest release that it has been compared with.`;
  return [{ code: 'older-release', message, unchecked: false }];
}
