import { simulate, type Simulation, type Standing } from '@berth/engine';
import type { Cluster, NodeLoad, Placement, RuleState } from '@berth/model';
import { once } from 'es-toolkit';

/** What routes read of a state all the time. */
export interface Report {
  /** Finite, since JSON has no Infinity. */
  changesAt: number;
  standing: Standing;
  loads: NodeLoad[];
  /** These two stay JSON until they are read. They are as long as the cluster, and a write needs neither. */
  placement: string;
  ruleStates: string;
}

export function reportOn(simulation: Simulation): Report {
  // A request can name another time than the present.
  const changesAt = simulation.holdsAt(new Date()) ? simulation.changesAt() : 0;
  return {
    changesAt: Math.min(changesAt, Number.MAX_SAFE_INTEGER),
    standing: simulation.standing(),
    loads: simulation.loads(),
    placement: JSON.stringify(simulation.placement()),
    ruleStates: JSON.stringify(simulation.ruleStates()),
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
  loads: Simulation['loads'] = () => this.report.loads;
  placement: Simulation['placement'] = once(() => JSON.parse(this.report.placement) as Placement);
  ruleStates: Simulation['ruleStates'] = once(() => JSON.parse(this.report.ruleStates) as RuleState[]);

  step: Simulation['step'] = (changes, options) => this.compiled().step(changes, options);
  scores: Simulation['scores'] = () => this.compiled().scores();
  requirements: Simulation['requirements'] = () => this.compiled().requirements();
  explain: Simulation['explain'] = (resources) => this.compiled().explain(resources);
  motion: Simulation['motion'] = (resource) => this.compiled().motion(resource);
}
