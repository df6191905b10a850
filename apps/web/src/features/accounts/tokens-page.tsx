import { Button } from '@mantine/core';
import { IconClockX, IconKey, IconPlus } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { capitalize } from 'es-toolkit';
import { useMemo, useState, type ReactNode } from 'react';
import { DataTable, Empty, Loaded, Page, Soft, Tag, Time, type Column } from '../../ui';
import { clustersInWords } from './fields';
import { ForAdministrators } from './for-administrators';
import { tokensQuery, type Token } from './queries';
import { IssueTokenDialog, RevokeTokenDialog } from './token-dialogs';

export const TokensPage = (): ReactNode => (
  <ForAdministrators title="API tokens">
    <Tokens />
  </ForAdministrators>
);

function Tokens(): ReactNode {
  const [isIssuing, setIssuing] = useState(false);
  const [revoking, setRevoking] = useState<string>();
  const columns = useMemo(() => columnsOf(setRevoking), []);
  const issue = (
    <Button leftSection={<IconPlus size={15} />} onClick={() => setIssuing(true)}>
      Issue a token
    </Button>
  );
  const empty = (
    <Empty icon={IconKey} title="No tokens yet">
      Give each script or tool its own, with the least role that it needs.
    </Empty>
  );
  return (
    <Page
      title="API tokens"
      description="For scripts, Terraform and Prometheus."
      actions={issue}
      layout="narrow"
    >
      <Loaded query={useQuery(tokensQuery)}>
        {(tokens) => (
          <DataTable
            label="Tokens"
            rows={tokens}
            rowKey={({ name }) => name}
            columns={columns}
            rowHeight={46}
            empty={empty}
          />
        )}
      </Loaded>
      {isIssuing && <IssueTokenDialog onClose={() => setIssuing(false)} />}
      {revoking && <RevokeTokenDialog name={revoking} onClose={() => setRevoking(undefined)} />}
    </Page>
  );
}

function columnsOf(revoke: (name: string) => void): Column<Token>[] {
  return [
    { title: 'Name', sortBy: ({ name }) => name, cell: ({ name }) => <b>{name}</b> },
    { title: 'Role', width: 130, sortBy: ({ role }) => role, cell: ({ role }) => capitalize(role) },
    {
      title: 'Clusters',
      needs: 560,
      cell: ({ clusters }) => <span title={clusters?.join(', ')}>{clustersInWords(clusters)}</span>,
    },
    {
      title: 'Issued',
      needs: 700,
      sortBy: ({ createdAt }) => createdAt,
      cell: ({ createdAt, createdBy }) => (
        <>
          <Time at={createdAt} precision="day" /> <Soft>by {createdBy}</Soft>
        </>
      ),
    },
    { title: 'Expires', width: 130, sortBy: ({ expiresAt }) => expiresAt ?? 'never', cell: expiryOf },
    {
      title: 'Actions',
      untitled: true,
      width: 100,
      align: 'right',
      cell: ({ name }) => (
        <Button
          variant="default"
          size="compact-sm"
          aria-label={`Revoke ${name}`}
          onClick={() => revoke(name)}
        >
          Revoke
        </Button>
      ),
    },
  ];
}

function expiryOf({ expiresAt }: Token): ReactNode {
  if (expiresAt === null) return <Soft>Never</Soft>;
  if (Date.parse(expiresAt) < Date.now()) return <Tag tone="warn" icon={IconClockX} label="Expired" />;
  return <Time at={expiresAt} precision="day" />;
}
