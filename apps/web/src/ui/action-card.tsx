import { Loader, UnstyledButton } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './action-card.module.css';

interface ActionCardProps {
  icon: Icon;
  title: string;
  description: string;
  loading?: boolean;
  onClick: () => void;
}

/** A large button that says what it does, such as one way of adding a cluster. */
export function ActionCard({
  icon: CardIcon,
  title,
  description,
  loading,
  onClick,
}: ActionCardProps): ReactNode {
  return (
    <UnstyledButton className={classes.card} disabled={loading} onClick={onClick}>
      <span className={classes.icon}>
        {loading ? <Loader size={16} /> : <CardIcon size={18} aria-hidden />}
      </span>
      <span>
        <strong>{title}</strong> {description}
      </span>
    </UnstyledButton>
  );
}
