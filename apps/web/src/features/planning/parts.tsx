import type { Action } from '@berth/model';
import type { ReactNode } from 'react';
import { asProxmox, ResourceLink, useCluster } from '../../cluster';
import { Eyebrow, Id, Soft, useShowMore } from '../../ui';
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

/** Guests by name. Those that are not HA resources have no page to link to. */
export function GuestList({ ids }: { ids: readonly string[] }): ReactNode {
  const { cluster } = useCluster().after;
  const guests = new Map(asProxmox(cluster)?.guests.map((guest) => [guest.id, guest]));
  const [shown, more] = useShowMore(ids, 8);
  const label = (id: string): ReactNode => {
    if (!guests.has(id)) return <ResourceLink id={id} />;
    const { name } = guests.get(id)!;
    return (
      <>
        {name}{' '}
        <Soft>
          <Id>{id}</Id>
        </Soft>
      </>
    );
  };
  return (
    <>
      <ul className={classes.list}>
        {shown.map((id) => (
          <li key={id}>{label(id)}</li>
        ))}
      </ul>
      {more}
    </>
  );
}
