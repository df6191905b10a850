import { ruleMembers, type Rule, type RuleState } from '@berth/model';
import { Anchor, Button } from '@mantine/core';
import { IconPlus, IconRoute, IconSearchOff } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { uniq } from 'es-toolkit';
import { useMemo, type ReactNode } from 'react';
import {
  DraftedTag,
  editParams,
  labelOf,
  RULE_LOOKS,
  RuleLink,
  useCluster,
  usesGroups,
  type ClusterView,
} from '../../cluster';
import { useCanWrite } from '../../session';
import {
  ChoiceFilter,
  DataTable,
  Empty,
  matcher,
  Notice,
  Page,
  SearchFilter,
  TableBar,
  Tag,
  TwoLines,
  useParam,
  useSelection,
  useSetParams,
  type Column,
} from '../../ui';
import { RuleRecipes } from '../planning/recipes/rule-recipes';
import { BulkActions } from './bulk-actions';
import { kindLabel, ruleSentence } from './sentence';

interface Row extends Omit<RuleState, 'id'> {
  rule: Rule;
  stored: Rule | undefined;
  /** Worked out only for the rows in view. */
  sentence: () => string;
}

const WORST_FIRST: RuleState['state'][] = ['dropped', 'broken', 'suspended', 'disabled', 'holding'];
const rowKey = ({ rule }: Row): string => rule.id;

const COLUMNS: Column<Row>[] = [
  {
    title: 'Rule',
    width: 210,
    sortBy: rowKey,
    cell: ({ rule, stored }) => (
      <>
        <RuleLink id={rule.id} /> <DraftedTag stored={stored} shown={rule} />
      </>
    ),
  },
  {
    title: 'State',
    width: 124,
    sortBy: ({ state }) => WORST_FIRST.indexOf(state),
    cell: ({ state }) => <Tag {...RULE_LOOKS[state]} quiet={state === 'holding'} />,
  },
  {
    title: 'Kind',
    width: 96,
    needs: 760,
    sortBy: ({ rule }) => kindLabel(rule),
    cell: ({ rule }) => kindLabel(rule),
  },
  {
    title: 'What it says',
    needs: 600,
    cell: ({ rule, message, sentence }) => <TwoLines note={message ?? rule.comment}>{sentence()}</TwoLines>,
  },
];

function rowsOf({ stored, after: { cluster, ruleStates } }: Pick<ClusterView, 'stored' | 'after'>): Row[] {
  const states = new Map(ruleStates.map((state) => [state.id, state]));
  const storedRules = new Map<string, Rule>(stored.cluster.rules.map((rule) => [rule.id, rule]));
  return cluster.rules.map((rule) => ({
    rule,
    stored: storedRules.get(rule.id),
    state: states.get(rule.id)?.state ?? 'holding',
    message: states.get(rule.id)?.message,
    sentence: () => ruleSentence(rule, cluster),
  }));
}

export function RulesPage(): ReactNode {
  const { stored, after } = useCluster();
  const [query = ''] = useParam('q');
  const [state] = useParam('state');
  const [kind] = useParam('kind');
  const setParams = useSetParams();
  const canWrite = useCanWrite();

  const all = useMemo(() => rowsOf({ stored, after }), [stored, after]);
  const rows = useMemo(() => {
    const matches = matcher(query);
    const keywords = ({ rule, sentence }: Row): string =>
      [
        rule.id,
        rule.comment,
        sentence(),
        ...ruleMembers(rule).map((id) => `${id} ${labelOf(after.cluster, id)}`),
      ].join(' ');
    return all.filter(
      (row) =>
        (!state || row.state === state) &&
        (!kind || kindLabel(row.rule) === kind) &&
        (!query || matches(keywords(row))),
    );
  }, [all, query, state, kind, after]);
  const selection = useSelection(rows, rowKey);

  const actions = canWrite && (
    <>
      <RuleRecipes />
      <Button leftSection={<IconPlus size={14} />} onClick={() => setParams(editParams('rule'))}>
        New rule
      </Button>
    </>
  );
  return (
    <Page layout="fill" title="Rules" actions={actions}>
      {usesGroups(after.cluster) && <GroupsNotice />}
      <TableBar
        noun="rule"
        shown={rows.length}
        total={all.length}
        selection={selection}
        bulkActions={<BulkActions rules={selection.rows.map(({ rule }) => rule)} />}
        filters={
          <>
            <SearchFilter label="Filter rules" />
            <ChoiceFilter
              param="state"
              label="state"
              options={WORST_FIRST.map((value) => ({ value, label: RULE_LOOKS[value].label }))}
            />
            <ChoiceFilter param="kind" label="kind" options={uniq(all.map(({ rule }) => kindLabel(rule)))} />
          </>
        }
      />
      <DataTable
        label="Rules"
        rows={rows}
        rowKey={rowKey}
        columns={COLUMNS}
        rowHeight={50}
        selection={canWrite ? selection : undefined}
        empty={
          all.length > 0 ? (
            <Empty icon={IconSearchOff} title="No rule matches" />
          ) : (
            <Empty icon={IconRoute} title="No rules yet">
              A rule keeps resources on certain nodes, together, or apart. You see what it would move as you
              write it.
            </Empty>
          )
        }
      />
    </Page>
  );
}

function GroupsNotice(): ReactNode {
  const { name } = useCluster();
  const link = (
    <Anchor renderRoot={(props) => <Link {...props} to="/clusters/$name/groups" params={{ name }} />}>
      See the groups
    </Anchor>
  );
  return (
    <Notice tone="neutral" action={link}>
      Groups place this cluster’s resources. Location rules need use-location-rules to be on; together and
      separate rules work either way.
    </Notice>
  );
}
