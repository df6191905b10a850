import { simulate, type Simulation, type Standing } from '@berth/engine';
import type { Cluster, NodeLoad, Placement, RuleState } from '@berth/model';
import { once } from 'es-toolkit';

/** What routes read of a state all the time. */
export interface Report {
  /** Finite, since JSON has no Infinity. */
  changesAt: number;
  standing: Standing;
  placement: Placement;
  loads: NodeLoad[];
  ruleStates: RuleState[];
}

export function reportOn(simulation: Simulation): Report {
  return {
    changesAt: Math.min(simulation.changesAt(), Number.MAX_SAFE_INTEGER),
    standing: simulation.standing(),
    placement: simulation.placement(),
    loads: simulation.loads(),
    ruleStates: simulation.ruleStates(),
  };
}

/** A state that a worker has compiled. Any job on it is heavy, so the main thread does not as a rule need more. */
export class ReportedSimulation implements Simulation {
  private readonly compiled = once(() => simulate(this.cluster, new Date()));

  constructor(
    readonly cluster: Cluster,
    private readonly report: Report,
  ) {}

  holdsAt: Simulation['holdsAt'] = (now) => now.getTime() < this.report.changesAt;
  changesAt: Simulation['changesAt'] = () => this.report.changesAt;
  standing: Simulation['standing'] = () => this.report.standing;
  placement: Simulation['placement'] = () => this.report.placement;
  loads: Simulation['loads'] = () => this.report.loads;
  ruleStates: Simulation['ruleStates'] = () => this.report.ruleStates;

  step: Simulation['step'] = (changes, options) => this.compiled().step(changes, options);
  scores: Simulation['scores'] = () => this.compiled().scores();
  requirements: Simulation['requirements'] = () => this.compiled().requirements();
  explain: Simulation['explain'] = (resources) => this.compiled().explain(resources);
  motion: Simulation['motion'] = (resource) => this.compiled().motion(resource);
}
