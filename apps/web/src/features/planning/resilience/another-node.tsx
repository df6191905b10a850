import { NativeSelect, SimpleGrid } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useMemo, useState, type ReactNode } from 'react';
import { asProxmox, useCluster } from '../../../cluster';
import { compareNaturally, CountField, Section, SizeField } from '../../../ui';
import { Answered } from '../answered';
import { CapacityAnswer } from '../capacity-answer';
import { useAnswer } from '../use-answer';
import { useWarningLevel } from '../warning-level';

const PAUSE_MS = 300;

/** For as many failures as the page shows. */
export function AnotherNode({ failures }: { failures: number }): ReactNode {
  const { cluster } = useCluster().after;
  const names = cluster.nodes.map(({ name }) => name).sort(compareNaturally);
  const [like, setLike] = useState('');
  const [cpus, setCpus] = useState<number | null>(null);
  const [memory, setMemory] = useState<number | null>(null);
  const [growth, setGrowth] = useState(0);
  const typed = useMemo(
    () => ({ cpus: cpus || undefined, memory: memory || undefined, growth }),
    [cpus, memory, growth],
  );
  const [sizes] = useDebouncedValue(typed, PAUSE_MS);
  const model = names.find((name) => name === like);
  const pending = useAnswer('resilience/capacity', {
    ...sizes,
    like: model,
    failures,
    warningLevel: useWarningLevel(),
  });
  return (
    <Section
      title="Do I need another node?"
      description={`To survive any ${failures === 1 ? 'one node failure' : `${failures} node failures`}.`}
    >
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="xs" maw={720}>
        <NativeSelect
          label="A new node is like"
          data={[
            { value: '', label: 'The smallest' },
            ...names.map((name) => ({ value: name, label: name })),
          ]}
          value={model ?? ''}
          onChange={(event) => setLike(event.currentTarget.value)}
        />
        {asProxmox(cluster) && (
          <>
            <SizeField label="Its CPUs" placeholder="The same" value={cpus} onChange={setCpus} />
            <SizeField label="Its memory" placeholder="The same" bytes value={memory} onChange={setMemory} />
          </>
        )}
        <CountField label="The load grows by" suffix="%" max={1000} value={growth} onChange={setGrowth} />
      </SimpleGrid>
      <Answered pending={pending} label="Trying further nodes">
        {(capacity) => <CapacityAnswer capacity={capacity} />}
      </Answered>
    </Section>
  );
}
