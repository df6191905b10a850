import type { Action, Assumption } from '@berth/model';
import type { ReactNode } from 'react';
import { asProxmox, ResourceLink, useCluster } from '../../cluster';
import { Eyebrow, Id, Notice, Soft, useShowMore } from '../../ui';
import classes from './planning.module.css';

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className={classes.part}>
      <Eyebrow>{title}</Eyebrow>
      {children}
    </div>
  );
}

export function Columns({ children }: { children: ReactNode }): ReactNode {
  return <div className={classes.columns}>{children}</div>;
}

export function RoleChanges({ actions }: { actions: readonly Action[] }): ReactNode {
  if (actions.length === 0) return null;
  return (
    <Part title="Changes of role">
      <ul className={classes.list}>
        {actions.map(({ resource, action, node }, index) => (
          <li key={index}>
            <ResourceLink id={resource} /> is {action}d on {node}.
          </li>
        ))}
      </ul>
    </Part>
  );
}

/** A guest that is not an HA resource has no page to link to. */
export function GuestName({ id }: { id: string }): ReactNode {
  const guest = asProxmox(useCluster().after.cluster)?.guests.find((other) => other.id === id);
  if (!guest) return <ResourceLink id={id} />;
  return (
    <>
      {guest.name}{' '}
      <Soft>
        <Id>{id}</Id>
      </Soft>
    </>
  );
}

export function GuestList({ ids }: { ids: readonly string[] }): ReactNode {
  const [shown, more] = useShowMore(ids, 8);
  return (
    <>
      <ul className={classes.list}>
        {shown.map((id) => (
          <li key={id}>
            <GuestName id={id} />
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

/** What Berth was not told, and so cannot vouch for. */
export function NotChecked({ assumptions }: { assumptions: readonly Assumption[] }): ReactNode {
  const unchecked = assumptions.find((assumption) => assumption.unchecked);
  return (
    unchecked && (
      <Notice tone="neutral" title="Not checked">
        {unchecked.message}
      </Notice>
    )
  );
}
