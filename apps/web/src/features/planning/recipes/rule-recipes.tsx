import { Button, Menu } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { asProxmox, useCluster } from '../../../cluster';
import { FillForm } from './fill-form';
import { KeepApartForm, SpreadForm } from './separation-forms';

const RECIPES = [
  { title: 'Spread resources over fewer nodes', Form: SpreadForm },
  { title: 'Keep two sets apart', Form: KeepApartForm },
  { title: 'Fill a rule from a tag or pool', Form: FillForm },
];

/** What Proxmox has no rule for, written as rules that it accepts. */
export function RuleRecipes(): ReactNode {
  const cluster = asProxmox(useCluster().drafted.cluster);
  const [open, setOpen] = useState<(typeof RECIPES)[number]>();
  if (!cluster) return null;
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" rightSection={<IconChevronDown size={14} aria-hidden />}>
            Recipes
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {RECIPES.map((recipe) => (
            <Menu.Item key={recipe.title} onClick={() => setOpen(recipe)}>
              {recipe.title}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {open && <open.Form title={open.title} cluster={cluster} onClose={() => setOpen(undefined)} />}
    </>
  );
}
