import {
  countOf,
  itemsOf,
  keyOf,
  listOf,
  Refusal,
  type Cluster,
  type Collection,
  type Manager,
} from '@berth/model';
import { sumBy } from 'es-toolkit';
import type { Files, GivenFiles, ImportResult, ReimportOptions } from './files';
import { managerOf } from './import';
import { inputsOf, selectFiles } from './input/select';
import { reimportPacemaker } from './pacemaker/reimport';
import { reimportProxmox } from './proxmox/import';
import { Report } from './report';

type Reimporter<Stored> = (files: Files, stored: Stored, options: ReimportOptions) => ImportResult;

const REIMPORTERS: { [Name in Manager]: Reimporter<Extract<Cluster, { manager: Name }>> } = {
  proxmox: reimportProxmox,
  pacemaker: reimportPacemaker,
};

/** What a stored cluster becomes when its files are imported again. */
export function reimportFiles(
  stored: Cluster,
  given: GivenFiles,
  options: ReimportOptions = {},
): ImportResult {
  const report = new Report();
  const files = selectFiles(inputsOf(given), report);
  const manager = managerOf(files);
  if (manager !== stored.manager)
    throw new Refusal(
      'wrong-manager',
      `These are ${manager} files, but this is a ${stored.manager} cluster.`,
    );
  if (options.hardwareOnly && manager !== 'proxmox')
    throw new Refusal('wrong-manager', 'Only Proxmox VE has files of hardware.');
  const { cluster, findings } = (REIMPORTERS[manager] as Reimporter<Cluster>)(files, stored, options);

  const losses = lossesIfMost(stored, cluster);
  if (losses) {
    const message = `These files replace the whole cluster, which would lose ${losses}.`;
    if (!options.confirmed)
      throw new Refusal('loses-most', `${message} Add the missing files, or send "confirm": true.`);
    report.warn('loses-most', message);
  }
  return { cluster, findings: [...report.list(), ...findings] };
}

/** What is lost, in words, if that is over half of the nodes, of the resources and guests, or of everything. */
function lossesIfMost(before: Cluster, after: Cluster): string | undefined {
  const tally = (noun: string, ...collections: Collection[]) => {
    // A resource whose place has become a guess is lost but for its id.
    const keysOf = (cluster: Cluster): string[] =>
      collections.flatMap((name) =>
        itemsOf(cluster, name)
          .filter((item) => !('assumed' in item))
          .map(keyOf),
      );
    const [had, kept] = [keysOf(before), new Set(keysOf(after))];
    return { noun, had: had.length, lost: had.filter((key) => !kept.has(key)).length };
  };
  const [nodes, resources] = [tally('node', 'nodes'), tally('resource', 'resources', 'guests')];
  const all = [nodes, resources, tally('rule', 'rules', 'groups')];
  const whole = { had: sumBy(all, ({ had }) => had), lost: sumBy(all, ({ lost }) => lost) };
  if (![nodes, resources, whole].some(({ had, lost }) => lost > had / 2)) return undefined;
  return listOf(
    all.filter(({ lost }) => lost > 0).map(({ noun, had, lost }) => `${lost} of ${countOf(had, noun)}`),
  );
}
