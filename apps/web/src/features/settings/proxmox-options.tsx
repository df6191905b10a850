import type { ProxmoxCluster, ProxmoxOptions } from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { ChoiceField, CountField, Section, Segments, SwitchField } from '../../ui';
import { FlagSwitch } from '../groups/flag';
import { OptionsSection } from './options-section';
import { useOptions } from './use-options';

const SCHEDULERS = {
  basic: 'Picks the node with the fewest running guests.',
  static: 'Weighs the CPUs and memory that guests are configured with.',
  dynamic: 'Weighs the CPU and memory that guests use.',
};
export function ProxmoxOptionSections({ cluster }: { cluster: ProxmoxCluster }): ReactNode {
  const [options, set] = useOptions(cluster.options);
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
          description="What happens to resources when a node is shut down. It is exported, and changes no preview."
          options={{ conditional: 'Conditional', freeze: 'Freeze', failover: 'Failover', migrate: 'Migrate' }}
          {...field('shutdown-policy')}
        />
      </OptionsSection>
      <OptionsSection title="Quorum" description="Each node’s votes are in its editor, on the board.">
        <CountField
          label="Votes of the quorum device"
          description="0 if there is none."
          max={1000}
          {...field('quorum-device-votes')}
        />
        <SwitchField
          label="Two-node mode"
          description="Corosync’s two_node: one of two nodes is a quorum."
          {...field('two-node')}
        />
      </OptionsSection>
    </>
  );
}
