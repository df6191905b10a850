import { Loader, UnstyledButton } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './way-in.module.css';

interface WayInProps {
  icon: Icon;
  title: string;
  description: string;
  loading?: boolean;
  onClick: () => void;
}

/** One way of adding a cluster. */
export function WayIn({ icon: WayIcon, title, description, loading, onClick }: WayInProps): ReactNode {
  return (
    <UnstyledButton className={classes.way} disabled={loading} onClick={onClick}>
      <span className={classes.icon}>
        {loading ? <Loader size={16} /> : <WayIcon size={18} aria-hidden />}
      </span>
      <span>
        <strong>{title}</strong> {description}
      </span>
    </UnstyledButton>
  );
}
