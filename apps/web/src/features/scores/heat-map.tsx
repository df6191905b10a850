import type { Explanation, Manager, Verdict } from '@berth/model';
import { useQueries } from '@tanstack/react-query';
import { compact, uniq } from 'es-toolkit';
import { memo, type CSSProperties, type MouseEvent, type ReactNode } from 'react';
import { asProxmox, explainQuery, ResourceLink, useCluster, whyParams } from '../../cluster';
import { NodeName, Notice, useSetParams, useVirtualRows, useWidth } from '../../ui';
import { cannotStartHere, meritScale, scoreText } from '../explain/scores';
import classes from './heat-map.module.css';

const ROW_HEIGHT = 28;
const NAME_WIDTH = 210;
const CELL_WIDTH = { numbers: 64, marks: 15 };
/** Rows are asked for in blocks of this many, as they scroll into view. One block fills most screens. */
const BLOCK = 40;

export function HeatMap({ resources, nodes }: { resources: string[]; nodes: string[] }): ReactNode {
  const view = useCluster();
  const setParams = useSetParams();
  const { scroller, indexes, above, below } = useVirtualRows(resources.length, ROW_HEIGHT);
  const isDense = useWidth(scroller) < NAME_WIDTH + nodes.length * CELL_WIDTH.numbers;
  const blocks = useQueries({
    queries: uniq(indexes.map((index) => index - (index % BLOCK))).map((start) =>
      explainQuery(view, { steps: view.shownSteps, resources: resources.slice(start, start + BLOCK) }),
    ),
  });
  const explanations = new Map(blocks.flatMap(({ data }) => Object.entries(data?.explanations ?? {})));
  const error = blocks.find((block) => block.error)?.error;

  // The keyboard reaches the same table through each row's name, so cells need not be thousands of buttons.
  const explain = ({ target }: MouseEvent): void => {
    if (!(target instanceof HTMLTableCellElement) || !target.dataset.verdict) return;
    setParams(whyParams(target.parentElement!.dataset.resource!, nodes[target.cellIndex - 1]));
  };

  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <div className={classes.frame} ref={scroller} role="presentation" onClick={explain}>
        <table
          className={classes.map}
          style={{ minWidth: NAME_WIDTH + nodes.length * CELL_WIDTH.marks }}
          aria-label="Scores"
          aria-rowcount={resources.length + 1}
          aria-busy={blocks.some(({ isPending }) => isPending)}
          data-dense={isDense || undefined}
        >
          <thead>
            <tr aria-rowindex={1}>
              <th style={{ width: NAME_WIDTH }}>Resource</th>
              {nodes.map((node) => (
                <th key={node} title={node}>
                  <span>{isDense ? node : <NodeName name={node} />}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {above > 0 && <tr aria-hidden style={{ height: above }} />}
            {indexes.map((index) => {
              const id = resources[index]!;
              return (
                <tr key={id} style={{ height: ROW_HEIGHT }} aria-rowindex={index + 2} data-resource={id}>
                  <th scope="row">
                    <ResourceLink id={id} />
                  </th>
                  <Cells
                    explanation={explanations.get(id)}
                    nodes={nodes}
                    manager={view.manager}
                    isDense={isDense}
                  />
                </tr>
              );
            })}
            {below > 0 && <tr aria-hidden style={{ height: below }} />}
          </tbody>
        </table>
      </div>
    </>
  );
}

interface CellsProps {
  explanation: Explanation | undefined;
  nodes: string[];
  manager: Manager;
  isDense: boolean;
}

const MARKS = { chosen: '✓', candidate: '', excluded: '×', fails: '!' };

/** A node that a rule excludes is harmless, whatever would fail there. */
function kindOf({ chosen, refusals, obstacles }: Verdict): keyof typeof MARKS {
  if (!chosen && refusals.length > 0) return 'excluded';
  return obstacles ? 'fails' : chosen ? 'chosen' : 'candidate';
}

const meritStyle = (merit: number): CSSProperties => ({ '--merit': merit }) as CSSProperties;

const Cells = memo(function Cells({ explanation, nodes, manager, isDense }: CellsProps): ReactNode {
  if (!explanation) return <td colSpan={nodes.length} aria-label="Loading" />;
  const merit = meritScale(explanation);
  const verdicts = new Map(explanation.verdicts.map((verdict) => [verdict.node, verdict]));
  return nodes.map((node) => {
    const verdict = verdicts.get(node);
    if (!verdict) return <td key={node} aria-label="No verdict" />;
    const kind = kindOf(verdict);
    const score = scoreText(verdict.score, manager);
    const causes = compact([verdict.refusals[0]?.message, cannotStartHere(verdict)]);
    const title = `${node}: ${causes.join(' ') || `${kind}, score ${score}`}`;
    return (
      <td
        key={node}
        className={classes.cell}
        data-verdict={kind}
        data-tone={kind === 'fails' ? 'bad' : undefined}
        style={meritStyle(merit(verdict))}
        title={title}
      >
        {isDense || kind === 'excluded' ? MARKS[kind] : `${MARKS[kind]} ${score.replace('INFINITY', '∞')}`}
      </td>
    );
  });
});

export function Legend(): ReactNode {
  const hasGuests = asProxmox(useCluster().after.cluster) !== undefined;
  return (
    <div className={classes.legend}>
      <span className={classes.cell} data-verdict="chosen">
        {MARKS.chosen}
      </span>
      Chosen
      <span className={classes.cell} data-verdict="candidate" style={meritStyle(0)} />
      <span className={classes.cell} style={meritStyle(0.5)} />
      <span className={classes.cell} style={meritStyle(1)} />
      Candidates, worst to best
      <span className={classes.cell} data-verdict="excluded">
        {MARKS.excluded}
      </span>
      Excluded
      {hasGuests && (
        <>
          <span className={classes.cell} data-verdict="fails" data-tone="bad">
            {MARKS.fails}
          </span>
          Candidate where it cannot start
        </>
      )}
    </div>
  );
}
