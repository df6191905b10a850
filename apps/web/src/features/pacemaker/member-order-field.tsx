import { ActionIcon, Group, Input, Text } from '@mantine/core';
import { IconArrowDown, IconArrowUp } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { FieldProps } from '../../ui';

/** A group's members, each of which can change places with a neighbour. */
export function MemberOrderField({
  value: members,
  onChange,
}: Omit<FieldProps<string[]>, 'label'>): ReactNode {
  const swap = (index: number, other: number): void => {
    if (members[other]) onChange(members.with(index, members[other]).with(other, members[index]!));
  };
  return (
    <Input.Wrapper
      label="Members, in order"
      labelElement="div"
      description="They start from the top and stop from the bottom. Each needs those above it."
    >
      {members.map((id, index) => (
        <Group key={id} gap={2} wrap="nowrap" mb={2}>
          <Text flex={1} truncate>
            {index + 1}. {id}
          </Text>
          <ActionIcon data-repeats aria-label={`Start ${id} earlier`} onClick={() => swap(index, index - 1)}>
            <IconArrowUp size={14} />
          </ActionIcon>
          <ActionIcon data-repeats aria-label={`Start ${id} later`} onClick={() => swap(index, index + 1)}>
            <IconArrowDown size={14} />
          </ActionIcon>
        </Group>
      ))}
    </Input.Wrapper>
  );
}
