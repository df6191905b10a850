/** A name that bears on placement, with the values it takes and the one it has if unset. */
export interface Setting {
  name: string;
  takes: 'boolean' | 'score' | 'duration' | string[];
  usual: string;
  about: string;
}

const setting = (name: string, takes: Setting['takes'], usual: string, about: string): Setting => ({
  name,
  takes,
  usual,
  about,
});

/** Any other name is kept as it is. */
export const PACEMAKER_SETTINGS = {
  properties: [
    setting('symmetric-cluster', 'boolean', 'true', 'False: a resource runs only where a rule lets it.'),
    setting(
      'placement-strategy',
      ['default', 'utilization', 'balanced', 'minimal'],
      'default',
      'Whether capacity counts.',
    ),
    setting(
      'no-quorum-policy',
      ['stop', 'freeze', 'ignore', 'demote', 'fence', 'suicide'],
      'stop',
      'What happens without quorum.',
    ),
    setting(
      'stonith-enabled',
      'boolean',
      'true',
      'Fencing. While it is on, nothing starts without a fence device.',
    ),
    setting('maintenance-mode', 'boolean', 'false', 'Leaves every resource as it is.'),
    setting('stop-all-resources', 'boolean', 'false', 'Stops every resource.'),
    setting(
      'node-health-strategy',
      ['none', 'migrate-on-red', 'only-green', 'progressive', 'custom'],
      'none',
      'How #health attributes count.',
    ),
  ],
  meta: [
    setting('resource-stickiness', 'score', '0', 'Added on the node where it runs.'),
    setting('priority', 'score', '0', 'Higher is placed first.'),
    setting('migration-threshold', 'score', 'INFINITY', 'Failures on a node before it is banned there.'),
    setting('failure-timeout', 'duration', '0', 'When failures are forgotten.'),
    setting('allow-migrate', 'boolean', 'false', 'Moves without a restart.'),
    setting('critical', 'boolean', 'true', 'False: it stops rather than moving what it follows.'),
    setting('is-managed', 'boolean', 'true', 'False: the cluster neither starts nor stops it.'),
    setting(
      'target-role',
      ['Started', 'Stopped', 'Promoted', 'Unpromoted', 'Master', 'Slave'],
      'Started',
      'The highest role it may have.',
    ),
  ],
  clone: [
    setting('promotable', 'boolean', 'false', 'Some instances are promoted.'),
    setting('clone-max', 'score', 'one a node', 'Instances in all.'),
    setting('clone-node-max', 'score', '1', 'Instances on one node.'),
    setting('promoted-max', 'score', '1', 'Promoted instances in all.'),
    setting('interleave', 'boolean', 'false', 'It depends only on the instance of another clone beside it.'),
  ],
} satisfies Record<string, Setting[]>;
