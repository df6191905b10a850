import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Selection } from './data-table';
import { countOf, formatNumber } from './format';
import classes from './table-bar.module.css';

/** The selected rows among those shown, so that a bulk edit never touches a row that a filter hides. */
export function useSelection<Row>(
  rows: readonly Row[],
  rowKey: (row: Row) => string,
): Selection & { rows: Row[] } {
  const [keys, onChange] = useState<string[]>([]);
  const wanted = new Set(keys);
  const selected = keys.length > 0 ? rows.filter((row) => wanted.has(rowKey(row))) : [];
  return { rows: selected, keys: selected.map(rowKey), onChange };
}

interface TableBarProps {
  noun: string;
  shown: number;
  total: number;
  filters: ReactNode;
  selection?: Selection;
  /** Takes the place of the filters while rows are selected. */
  bulkActions?: ReactNode;
}

export function TableBar({ noun, shown, total, filters, selection, bulkActions }: TableBarProps): ReactNode {
  if (total === 0) return null;
  if (selection && selection.keys.length > 0) {
    return (
      <div className={classes.bar}>
        <b>{formatNumber(selection.keys.length)} selected</b>
        {bulkActions}
        <Button variant="subtle" color="gray" ml="auto" onClick={() => selection.onChange([])}>
          Clear the selection
        </Button>
      </div>
    );
  }
  return (
    <div className={classes.bar}>
      {filters}
      <output className={classes.count}>
        {shown < total && `${formatNumber(shown)} of `}
        {countOf(total, noun)}
      </output>
    </div>
  );
}
