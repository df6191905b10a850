import { preview, type Simulation } from '@berth/engine';
import { LIMITS, Refusal, type Change, type PreviewRequest, type StepResult } from '@berth/model';
import { EXIT } from '../exit-codes';
import { exitWith, findingLine } from '../findings';
import { hasFinding, loadCluster, restsOnAssumptions } from '../load';
import { print, printJson } from '../terminal';
import { ChangeReader, resourceId } from './changes';
import type { PreviewOptions, TypedChange } from './options';
import { describeSteps, type ShownStep } from './text';

export function previewCommand(
  paths: string[],
  typed: TypedChange[][],
  options: PreviewOptions,
): Promise<void> {
  return exitWith(() => run(paths, typed, options), options.json);
}

async function run(paths: string[], typed: TypedChange[][], options: PreviewOptions): Promise<number> {
  const { now = new Date() } = options;
  const loaded = await loadCluster(paths, now);
  const findings = [...loaded.findings];
  // Moves away from places that were only assumed would tell nothing.
  const isAssumed = hasFinding(loaded, 'assumed-placement');
  let simulation = isAssumed ? loaded.simulation.step([], { now }).next : loaded.simulation;

  const steps: ShownStep[] = [];
  for (const step of typed) {
    const reader = new ChangeReader(simulation.cluster);
    let changes: Change[] = [];
    for (const change of step) changes = changes.concat(await reader.read(change));
    findings.push(...reader.findings);
    const { steps: results, end } = preview(simulation, requestFor(simulation, changes, options), now);
    steps.push({ typed: step, result: results[0]!, before: simulation, after: end });
    simulation = end;
  }

  if (options.json) {
    printJson({ manager: simulation.cluster.manager, findings, steps: steps.map(({ result }) => result) });
  } else {
    print(
      findings.filter(({ severity, code }) => severity !== 'info' || code === 'passed-over').map(findingLine),
      process.stderr,
    );
    print(describeSteps(steps));
  }
  const isDoubtful = restsOnAssumptions(loaded);
  return options.exitCode && (isDoubtful || steps.some(({ result }) => showsTrouble(result)))
    ? EXIT.problems
    : EXIT.ok;
}

function requestFor({ cluster }: Simulation, changes: Change[], options: PreviewOptions): PreviewRequest {
  if (changes.length > LIMITS.changesPerRequest) {
    throw new Refusal('past-limit', `A step takes at most ${LIMITS.changesPerRequest} changes.`);
  }
  const ids = (names?: string[]): string[] | undefined => names?.map((name) => resourceId(cluster, name));
  return {
    steps: [{ changes }],
    include: options.placement || options.json ? ['loads', 'placement'] : ['loads'],
    agents: options.agents,
    explain: ids(options.explain),
    motion: ids(options.where),
  };
}

function showsTrouble({
  quorate,
  settles,
  troubles,
  droppedRules,
  refusedMoves,
  refusedEdits,
  unsupported,
  hazards,
  failedMoves = [],
}: StepResult): boolean {
  return (
    !quorate ||
    !settles ||
    [troubles, droppedRules, refusedMoves, refusedEdits, unsupported, hazards, failedMoves].some(
      ({ length }) => length > 0,
    )
  );
}
