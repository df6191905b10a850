import { IconAlertTriangle, IconCircleCheck, IconHourglass } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import type { Schemas } from '../../api';
import { Section, Soft, Tag, type Look } from '../../ui';
import classes from './connection.module.css';
import { formatAge, useNow } from './freshness';

type FactStatus = Schemas['FactStatus'];

const TOPICS: Record<FactStatus['topic'], string> = {
  release: 'HA manager’s release',
  storage: 'Storage',
  mappings: 'Resource mappings',
  sdn: 'SDN zones and VNets',
  ceph: 'Ceph',
  bridges: 'Bridges',
  cpus: 'CPUs',
  guests: 'Guest configurations',
  replication: 'Replication',
};

export function HardwareSection({ facts }: { facts: FactStatus[] }): ReactNode {
  const now = useNow();
  if (facts.length === 0) return null;
  return (
    <Section
      title="Hardware"
      description="Where guests can run is read in the background every 15 minutes, or by Sync now. What cannot be read again is kept."
    >
      <dl className={classes.facts}>
        {facts.map((status) => (
          <Fragment key={status.topic}>
            <dt>{TOPICS[status.topic]}</dt>
            <dd>
              <Tag {...lookOf(status, now)} quiet={status.problems.length === 0} />
              {status.problems.map((problem) => (
                <div key={problem}>
                  <Soft>{problem}</Soft>
                </div>
              ))}
            </dd>
          </Fragment>
        ))}
      </dl>
    </Section>
  );
}

function lookOf({ readAt, problems }: FactStatus, now: number): Look {
  const age = readAt && `Read ${formatAge((now - Date.parse(readAt)) / 1000)}`;
  if (problems.length > 0) return { label: age ?? 'Not read whole', tone: 'warn', icon: IconAlertTriangle };
  return age
    ? { label: age, tone: 'good', icon: IconCircleCheck }
    : { label: 'Being read', tone: 'neutral', icon: IconHourglass };
}
