import {
  coverChange,
  isHarmless,
  MASK,
  TestedNames,
  type Change,
  type Diff,
  type Edit,
  type Kept,
  type PacemakerCluster,
  type PacemakerOptions,
} from '@berth/model';
import { conceal, valueOf } from './conceal';
import { mapSlots } from './slots';

// Releases up to 0.2.0 hid only agent parameters, alert recipients and container options.

/** They stored an XML comment as they did a description, so only its words tell which to hide. */
const MENTIONS_CREDENTIAL =
  /passw|\bpass\b|pwd|\bpw\b|secret|token|login|credential|community|\bkey\b|\w:\S+@|\b(root|admin) *[/:]/i;

/** A cluster that such a release stored, with all hidden that an import would hide now. Nothing is lost. */
export function concealStored(stored: PacemakerCluster): PacemakerCluster {
  const counts = new Map<string, number>();
  const plain = mapSlots(stored, (slot) => {
    if (slot.value !== MASK || slot.part !== 'kept') return valueOf(stored, slot) ?? MASK;
    // The masks in an item's kept XML were numbered in document order.
    const index = counts.get(slot.key) ?? 0;
    counts.set(slot.key, index + 1);
    return (
      valueOf(stored, { ...slot, key: slot.key.replace(/^(node|section):/, ''), name: String(index) }) ?? MASK
    );
  });
  return conceal({
    ...plain,
    resources: plain.resources.map(withCommentKept),
    rules: plain.rules.map(withCommentKept),
  }).cluster;
}

function withCommentKept<Item extends { comment?: string; kept?: Kept }>(item: Item): Item {
  const { comment = '', ...rest } = item;
  return MENTIONS_CREDENTIAL.test(comment)
    ? ({ ...rest, kept: { ...item.kept, comments: [comment] } } as Item)
    : item;
}

/** A diff from the history of such a cluster, with the same values masked. */
export function maskStoredDiff(cluster: PacemakerCluster, diff: Diff): Diff {
  const masked = (side: keyof Edit<unknown>): PacemakerCluster => {
    const items = <Item>(edits: Edit<unknown>[]): Item[] =>
      edits.flatMap((edit) => (edit[side] as Item) ?? []);
    return concealStored({
      ...cluster,
      options: (diff.options?.[side] as PacemakerOptions | undefined) ?? cluster.options,
      nodes: items(diff.nodes),
      resources: items(diff.resources),
      // The present rules follow, for the attributes that they test.
      rules: [...items<never>(diff.rules), ...cluster.rules],
      kept: {},
    });
  };
  const sides = { before: masked('before'), after: masked('after') };
  const edits = <Name extends 'nodes' | 'resources' | 'rules'>(name: Name): Diff[Name] => {
    const [before, after] = [sides.before[name].values(), sides.after[name].values()];
    return diff[name].map((edit) => ({
      ...(edit.before && { before: before.next().value }),
      ...(edit.after && { after: after.next().value }),
    })) as Diff[Name];
  };
  return {
    ...diff,
    ...(diff.options && { options: { before: sides.before.options, after: sides.after.options } }),
    nodes: edits('nodes'),
    resources: edits('resources'),
    rules: edits('rules'),
  };
}

/** The same for its changes, in which an editor may have sent a value back as it had read it. */
export function maskStoredChanges(cluster: PacemakerCluster, changes: readonly Change[]): Change[] {
  const tested = TestedNames.in(cluster);
  const withoutComments = JSON.parse(JSON.stringify(changes), (name, value: unknown) => {
    if (name === 'kept' || name === 'children') return undefined;
    return name === 'comment' && MENTIONS_CREDENTIAL.test(String(value)) ? MASK : value;
  }) as Change[];
  return withoutComments.map((change) =>
    coverChange(change, MASK, (name, value) => !isHarmless(name, value) && !tested.has(name)),
  );
}
