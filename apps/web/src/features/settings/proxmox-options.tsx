import { proxmoxOptionsSchema, type ProxmoxCluster, type ProxmoxOptions } from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { ChoiceField, CountField, ParsedField, Section, Segments, SwitchField } from '../../ui';
import { FlagSwitch } from '../groups/flag-switch';
import { OptionsSection } from './options-section';
import { useOptions } from './use-options';

const SCHEDULERS = {
  basic: 'Picks the node with the fewest running guests.',
  static: 'Weighs the CPUs and memory that guests are configured with.',
  dynamic: 'Weighs the CPU and memory that guests use.',
};

const SHUTDOWN_POLICIES = {
  conditional: 'A reboot freezes a node’s resources. After a shutdown they are recovered elsewhere.',
  freeze: 'A node’s resources stop with it, and wait for it to return.',
  failover: 'A node’s resources stop with it, and are recovered elsewhere.',
  migrate: 'A node’s resources move away before it goes down.',
};

const DISARM_MODES = {
  off: 'The manager fences, recovers and starts as usual.',
  freeze: 'Nothing is fenced, recovered or started. Resources keep their state.',
  ignore: 'Nothing is fenced, recovered or started. Resources are left to the administrator.',
};

function parseRelease(text: string): string | null | undefined {
  return text === '' ? null : proxmoxOptionsSchema.shape.release.safeParse(text).data;
}

export function ProxmoxOptionSections({ cluster }: { cluster: ProxmoxCluster }): ReactNode {
  const [options, set] = useOptions<ProxmoxOptions>();
  const field = <Name extends keyof ProxmoxOptions>(name: Name) => ({
    value: options[name],
    onChange: (value: ProxmoxOptions[Name]) => set({ [name]: value }),
  });

  return (
    <>
      <Section title="Groups or location rules">
        <FlagSwitch cluster={cluster} />
      </Section>
      <OptionsSection
        title="Scheduler"
        description="Changes here join the draft, which shows what they would move."
      >
        <Segments
          label="Load model"
          description={SCHEDULERS[options.scheduler]}
          options={{ basic: 'Basic', static: 'Static', dynamic: 'Dynamic' }}
          {...field('scheduler')}
        />
        <SwitchField
          label="Rebalance on start"
          description="Choose the best node whenever a resource is started."
          {...field('rebalance-on-start')}
        />
        <SwitchField
          label="Rebalance automatically"
          description="Move running resources when the load is uneven. It needs the static or dynamic model."
          {...field('auto-rebalance')}
        />
        {options['auto-rebalance'] && (
          <>
            <SimpleGrid cols={3} spacing="xs">
              <CountField
                label="Imbalance threshold"
                suffix="%"
                max={100}
                {...field('auto-rebalance-threshold')}
              />
              <CountField
                label="Least improvement"
                suffix="%"
                max={100}
                {...field('auto-rebalance-margin')}
              />
              <CountField label="Rounds to wait" {...field('auto-rebalance-hold-duration')} />
            </SimpleGrid>
            <Segments
              label="Method"
              options={{ bruteforce: 'Brute force', topsis: 'TOPSIS' }}
              {...field('auto-rebalance-method')}
            />
          </>
        )}
        <ChoiceField
          label="Shutdown policy"
          description={SHUTDOWN_POLICIES[options['shutdown-policy']]}
          options={{ conditional: 'Conditional', freeze: 'Freeze', failover: 'Failover', migrate: 'Migrate' }}
          {...field('shutdown-policy')}
        />
      </OptionsSection>
      <OptionsSection title="HA manager">
        <Segments
          label="Disarming"
          description={DISARM_MODES[options.disarm]}
          options={{ off: 'Armed', freeze: 'Disarmed: freeze', ignore: 'Disarmed: ignore' }}
          {...field('disarm')}
        />
        <ParsedField
          label="Version of pve-ha-manager"
          description="Older releases decide differently. pveversion -v prints it."
          placeholder="Unknown, so the newest"
          parse={parseRelease}
          format={(release) => release ?? ''}
          expected="Write it as 5.0.4."
          {...field('release')}
        />
      </OptionsSection>
      <OptionsSection title="Where guests can run">
        <SwitchField
          label="All guests run anywhere"
          description="You state that no disk, device or network that Berth was not told of keeps a guest off any node. Without this, or the guests’ configurations, no failure counts as survived."
          {...field('guests-run-anywhere')}
        />
      </OptionsSection>
      <OptionsSection title="Quorum" description="Each node’s votes are in its editor, on the board.">
        <CountField
          label="Votes of the quorum device"
          description="0 if there is none."
          max={1000}
          {...field('quorum-device-votes')}
        />
        {options['quorum-device-votes'] > 0 && (
          <SwitchField
            label="The quorum device is connected"
            description="While it is not, its votes are expected but not cast."
            {...field('quorum-device-connected')}
          />
        )}
        <SwitchField
          label="Two-node mode"
          description="Corosync’s two_node: one of two nodes is a quorum."
          {...field('two-node')}
        />
      </OptionsSection>
    </>
  );
}
