import {
  isNodeStateAttribute,
  listOf,
  MASK,
  nodeOwner,
  OPTIONS_OWNER,
  Refusal,
  TestedNames,
  withSecretsRevised,
  type Finding,
  type PacemakerCluster,
  type PacemakerNode,
} from '@berth/model';
import { groupBy, pickBy, uniq } from 'es-toolkit';
import type { Files, ImportResult } from '../files';
import { importPacemaker, maskedValuesFinding } from './import';
import { ownerName, Secrets, valueOf } from './secrets/conceal';
import { mapSlots, type Slot } from './secrets/slots';

const placeOf = ({ key, name }: Slot): string => `${key}\n${name}`;

/** Reads a CIB in place of a stored cluster. A mask in it leaves the stored value as it is. */
export function reimportPacemaker(files: Files, stored: PacemakerCluster): ImportResult<PacemakerCluster> {
  const { cluster: imported, findings } = importPacemaker(files);
  const { cluster, replaced, dropped, unknown } = withStoredSecrets(imported, stored);
  const tested = TestedNames.in(imported);
  const oldNodes = new Map(stored.nodes.map((node) => [node.name, node]));
  const oldResources = new Map(stored.resources.map((resource) => [resource.id, resource]));
  const labels = groupBy([...replaced, ...dropped.filter(({ part }) => part === 'kept')], ({ owner }) =>
    oldResources.has(owner) || owner.startsWith(nodeOwner('')) ? owner : OPTIONS_OWNER,
  );
  const revised = <Item extends Pick<PacemakerNode, 'secretRevisions'>>(
    item: Item,
    owner: string,
    old?: Item,
  ): Item =>
    withSecretsRevised(
      old?.secretRevisions ? { ...item, secretRevisions: old.secretRevisions } : item,
      Object.hasOwn(labels, owner) ? uniq(labels[owner]!.map(({ part, name }) => `${part}.${name}`)) : [],
    );
  return {
    cluster: {
      ...cluster,
      options: revised(cluster.options, OPTIONS_OWNER, stored.options),
      nodes: cluster.nodes.map((node) => {
        const old = oldNodes.get(node.name);
        return revised(withLabelsOf(old, node, tested), nodeOwner(node.name), old);
      }),
      resources: cluster.resources.map((resource) =>
        revised(resource, resource.id, oldResources.get(resource.id)),
      ),
    },
    findings: [
      ...findings.filter(({ code }) => code !== 'masked-parameters'),
      ...(unknown.length > 0 ? [maskedValuesFinding(uniq(unknown.map(ownerName)))] : []),
      ...secretsFinding('secrets-replaced', 'The file has other values for', replaced),
      ...secretsFinding('secrets-dropped', 'The file no longer has', dropped),
    ],
  };
}

function withStoredSecrets(
  imported: PacemakerCluster,
  stored: PacemakerCluster,
): { cluster: PacemakerCluster } & Record<'replaced' | 'dropped' | 'unknown', Slot[]> {
  const earlier = new Map<string, Slot>();
  mapSlots(stored, (slot) => (earlier.set(placeOf(slot), slot), slot.value));
  const [comparedBefore, compared] = [TestedNames.in(stored).parameters, TestedNames.in(imported).parameters];
  const [replaced, unknown]: [Slot[], Slot[]] = [[], []];
  const secrets = new Secrets();
  const cluster = mapSlots(imported, (slot) => {
    const old = earlier.get(placeOf(slot));
    earlier.delete(placeOf(slot));
    if (slot.value !== MASK) return slot.value;
    const [given, known] = [valueOf(imported, slot), old && valueOf(stored, old)];
    // What was typed into Berth to be shown stays so.
    if (old && old.value !== MASK && slot.part !== 'parameters' && (given ?? known) === known) return known;
    if (given === undefined && known === undefined) unknown.push(slot);
    if (given !== undefined && old?.value === MASK && given !== known) replaced.push(slot);
    const isNewlyCompared =
      slot.part === 'parameters' && compared.has(slot.name) && !comparedBefore.has(slot.name);
    if (
      given === undefined &&
      known !== undefined &&
      (isNewlyCompared || (slot.isHarmless && slot.part !== 'kept'))
    ) {
      const message = `A rule in the file tests ${slot.name} of ${ownerName(slot)}, so the file must give its value.`;
      throw new Refusal('hidden-value-tested', message);
    }
    return secrets.hide(slot, given ?? known);
  });
  const isLasting = ({ part }: Slot): boolean => part !== 'status';
  const dropped = [...earlier.values()].filter(
    (slot) => slot.value === MASK && valueOf(stored, slot) !== undefined,
  );
  return {
    cluster: secrets.storedIn(cluster),
    replaced: replaced.filter(isLasting),
    dropped: dropped.filter(isLasting),
    unknown,
  };
}

/** A rack or site that was entered in Berth stays. What would bear on placement must be as the file has it. */
function withLabelsOf(
  old: PacemakerNode | undefined,
  node: PacemakerNode,
  tested: TestedNames,
): PacemakerNode {
  const inOtherBlock = (name: string): boolean =>
    !!node.blocks?.some(({ values }) => values?.[name] !== undefined);
  const isLabel = (value: string, name: string): boolean =>
    value !== MASK && !isNodeStateAttribute(name) && !tested.has(name) && !inOtherBlock(name);
  const labels = pickBy(old?.attributes ?? {}, isLabel) as PacemakerNode['attributes'];
  return { ...node, attributes: { ...labels, ...node.attributes } };
}

function secretsFinding(code: string, start: string, slots: Slot[]): Finding[] {
  if (slots.length === 0) return [];
  const names = listOf(
    slots.map((slot) => `${slot.name} of ${ownerName(slot)}`),
    10,
  );
  return [
    { severity: 'warning', code, message: `${start} ${names}. Undo cannot bring a hidden value back.` },
  ];
}
