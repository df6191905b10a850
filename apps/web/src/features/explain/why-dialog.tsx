import { listOf } from '@berth/model';
import { Button, Group, Stack, Text } from '@mantine/core';
import { IconArrowsMove, IconFlask, IconPencil } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import {
  editParams,
  findResource,
  labelOf,
  moveParams,
  PLACE_LOOKS,
  placeOf,
  ReasonText,
  RuleLink,
  rulesOf,
  useCluster,
} from '../../cluster';
import { useDraft } from '../../draft';
import { useCanWrite } from '../../session';
import {
  Dialog,
  DialogFooter,
  Id,
  Loaded,
  Notice,
  Soft,
  Tag,
  useParam,
  useSetParams,
  useShowMore,
} from '../../ui';
import { useExplained } from './use-explained';
import { PromotionTable, VerdictTable } from './verdict-table';

export function WhyDialog({ id }: { id: string }): ReactNode {
  const { after, shownSteps } = useCluster();
  const [marked] = useParam('at');
  const setParams = useSetParams();
  const explained = useExplained(id);
  const [rules, moreRules] = useShowMore(rulesOf(after.cluster, id), 6);
  const place = placeOf(after, id);
  const label = labelOf(after.cluster, id);
  const close = (): void => setParams({ why: undefined, at: undefined });
  const title =
    place?.nodes.length && place.state !== 'stranded' && place.state !== 'error'
      ? `Why is ${label} on ${listOf(place.nodes, 3)}?`
      : `Where can ${label} run?`;

  return (
    <Dialog title={title} size={820} onClose={close}>
      <Stack gap="sm">
        <Group gap="xs">
          {label !== id && <Id>{id}</Id>}
          {place && <Tag {...PLACE_LOOKS[place.state]} />}
          {shownSteps.length > 0 && <Tag tone="info" icon={IconPencil} label="With the draft" />}
          <Soft>{rules.length > 0 ? 'Rules:' : 'In no rule'}</Soft>
          {rules.map((rule, index) => (
            <span key={rule.id}>
              <RuleLink id={rule.id} />
              {index < rules.length - 1 && ','}
            </span>
          ))}
          {moreRules}
        </Group>
        <Loaded query={explained}>
          {({ explanations: { [id]: explanation } }) =>
            explanation ? (
              <>
                <Notice tone="neutral">
                  <ReasonText reason={{ message: explanation.summary }} />
                </Notice>
                <VerdictTable explanation={explanation} marked={marked} />
                <PromotionTable explanation={explanation} />
              </>
            ) : (
              <Text c="dimmed">The manager does not place it.</Text>
            )
          }
        </Loaded>
        {findResource(after.cluster, id) && <Actions id={id} onDone={close} />}
      </Stack>
    </Dialog>
  );
}

function Actions({ id, onDone }: { id: string; onDone: () => void }): ReactNode {
  const place = placeOf(useCluster().after, id);
  const draft = useDraft();
  const setParams = useSetParams();
  const canWrite = useCanWrite();
  const node = place?.state === 'running' ? (place.promoted?.[0] ?? place.nodes[0]) : undefined;
  const fail = (on: string): void => {
    draft.add([{ op: 'fail-resource', resource: id, node: on }]);
    onDone();
  };
  return (
    <DialogFooter>
      {node && (
        <Button variant="default" mr="auto" leftSection={<IconFlask size={14} />} onClick={() => fail(node)}>
          What if it cannot run on {node}?
        </Button>
      )}
      {canWrite && (
        <Button
          variant="default"
          leftSection={<IconPencil size={14} />}
          onClick={() => setParams(editParams('resource', id))}
        >
          Edit
        </Button>
      )}
      <Button
        variant="default"
        leftSection={<IconArrowsMove size={14} />}
        onClick={() => setParams(moveParams(id))}
      >
        Move…
      </Button>
    </DialogFooter>
  );
}
