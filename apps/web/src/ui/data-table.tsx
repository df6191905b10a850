import { Checkbox, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { IconArrowDown, IconArrowUp } from '@tabler/icons-react';
import { clamp, partition, sumBy, xor } from 'es-toolkit';
import { useMemo, type ReactNode } from 'react';
import classes from './data-table.module.css';
import { compareNaturally } from './format';
import { useParam } from './use-param';
import { useVirtualRows } from './use-virtual-rows';
import { useWidth } from './use-width';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** In pixels. Columns without one share what is left. */
  width?: number;
  sortBy?: (row: Row) => string | number;
  align?: 'right';
  /** Left out while the table is narrower than this. */
  needs?: number;
  /** For a column of buttons, whose title only screen readers need. */
  untitled?: boolean;
}

export interface Selection {
  keys: readonly string[];
  onChange: (keys: string[]) => void;
}

interface DataTableProps<Row> {
  label: string;
  rows: readonly Row[];
  rowKey: (row: Row) => string;
  /** Keep this array stable, or the rows are sorted again on every render. */
  columns: readonly Column<Row>[];
  rowHeight?: number;
  selection?: Selection;
  empty: ReactNode;
}

const FLEXIBLE_WIDTH = 130;
const LEAST_SCALE = 0.6;
const CHECKBOX_WIDTH = 40;
/** Its borders and a scroll bar. */
const FRAME_WIDTH = 14;

/** A table of any length, for a `fill` page. It draws only the rows in view, and sorts by the `sort` parameter. */
export function DataTable<Row>(props: DataTableProps<Row>): ReactNode {
  const { label, rows, rowKey, columns, rowHeight = 38, selection, empty } = props;
  const [sort, setSort] = useParam('sort');
  const sorted = useMemo(() => sortRows(rows, columns, sort), [rows, columns, sort]);
  const { scroller, indexes, above, below } = useVirtualRows(sorted.length, rowHeight);
  const width = useWidth(scroller);
  const shown = columns.filter(({ needs = 0 }) => needs <= width);
  // On a phone the titled columns give way in proportion, so that nothing is off to the side.
  const [titled, buttons] = partition(shown, ({ untitled }) => !untitled);
  const widthOf = (column: Column<Row>): number => column.width ?? FLEXIBLE_WIDTH;
  const fixedWidth = sumBy(buttons, widthOf) + (selection ? CHECKBOX_WIDTH : 0);
  const room = width - FRAME_WIDTH - fixedWidth;
  const scale = width > 0 ? clamp(room / sumBy(titled, widthOf), LEAST_SCALE, 1) : 1;
  const selected = new Set(selection?.keys);
  const allSelected = selected.size > 0 && rows.every((row) => selected.has(rowKey(row)));

  return (
    <div className={classes.frame} ref={scroller}>
      <table
        className={classes.table}
        style={{ minWidth: fixedWidth + scale * sumBy(titled, widthOf) }}
        aria-label={label}
        aria-rowcount={rows.length + 1}
        hidden={rows.length === 0}
      >
        <thead>
          <tr aria-rowindex={1}>
            {selection && (
              <th style={{ width: CHECKBOX_WIDTH }}>
                <VisuallyHidden>Selected</VisuallyHidden>
                <Checkbox
                  aria-label="Select all"
                  checked={allSelected}
                  indeterminate={selected.size > 0 && !allSelected}
                  onChange={() => selection.onChange(allSelected ? [] : rows.map(rowKey))}
                />
              </th>
            )}
            {shown.map((column) => (
              <ColumnHeader key={column.title} column={column} scale={scale} sort={sort} onSort={setSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          {above > 0 && <tr aria-hidden style={{ height: above }} />}
          {indexes.map((index) => {
            const row = sorted[index]!;
            const key = rowKey(row);
            return (
              <tr
                key={key}
                className={classes.row}
                style={{ height: rowHeight }}
                aria-rowindex={index + 2}
                data-selected={selected.has(key) || undefined}
              >
                {selection && (
                  <td>
                    <Checkbox
                      aria-label={`Select ${key}`}
                      checked={selected.has(key)}
                      onChange={() => selection.onChange(xor(selection.keys, [key]))}
                    />
                  </td>
                )}
                {shown.map(({ title, cell, align }) => (
                  <td key={title} data-align={align}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            );
          })}
          {below > 0 && <tr aria-hidden style={{ height: below }} />}
        </tbody>
      </table>
      {rows.length === 0 && empty}
    </div>
  );
}

interface ColumnHeaderProps<Row> {
  column: Column<Row>;
  scale: number;
  sort: string | undefined;
  onSort: (sort: string | undefined) => void;
}

function ColumnHeader<Row>({ column, scale, sort, onSort }: ColumnHeaderProps<Row>): ReactNode {
  const { title, width, align, sortBy, untitled } = column;
  const [up, down] = [title, `-${title}`];
  const direction = sort === up ? 'ascending' : sort === down ? 'descending' : undefined;
  const Arrow = direction === 'ascending' ? IconArrowUp : IconArrowDown;
  const next = sort === up ? down : sort === down ? undefined : up;
  return (
    <th style={{ width: width && width * (untitled ? 1 : scale) }} data-align={align} aria-sort={direction}>
      {sortBy ? (
        <UnstyledButton className={classes.sort} onClick={() => onSort(next)}>
          {title}
          {direction && <Arrow size={12} aria-hidden />}
        </UnstyledButton>
      ) : untitled ? (
        <VisuallyHidden>{title}</VisuallyHidden>
      ) : (
        title
      )}
    </th>
  );
}

function sortRows<Row>(rows: readonly Row[], columns: readonly Column<Row>[], sort = ''): readonly Row[] {
  const sign = sort.startsWith('-') ? -1 : 1;
  const sortBy = columns.find(({ title }) => title === sort.replace(/^-/, ''))?.sortBy;
  if (!sortBy) return rows;
  return rows
    .map((row) => ({ row, key: sortBy(row) }))
    .sort(
      ({ key: a }, { key: b }) =>
        sign * (typeof a === 'number' ? a - Number(b) : compareNaturally(a, `${b}`)),
    )
    .map(({ row }) => row);
}
