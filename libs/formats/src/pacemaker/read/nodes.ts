import { parseBoolean, parseScore, type NodeStatus, type PacemakerNode } from '@berth/model';
import { omitBy } from 'es-toolkit';
import { childNamed, childrenNamed, type Element } from '../xml';
import { BlockReader, readPairs } from './blocks';
import type { Reader } from './reader';

/** The configured nodes, not yet with their status. */
export function readNodes(reader: Reader, section: Element | undefined): PacemakerNode[] {
  const nodes = new Map<string, PacemakerNode>();
  for (const element of childrenNamed(section, 'node')) {
    const cibId = reader.required(element, 'id');
    const name = reader.required(element, 'uname');
    if (nodes.has(name)) throw reader.refusal(`Two nodes have the name "${name}".`, element);
    const { type } = element.attributes;
    const score = parseScore(element.attributes.score);
    const blocks = new BlockReader(reader);
    nodes.set(name, {
      name,
      cibId,
      state: 'offline',
      votes: type === 'remote' ? 0 : 1,
      ...((type === 'member' || type === 'ping' || type === 'remote') && { type }),
      ...(score !== undefined && { score }),
      attributes: blocks.read(cibId, element, 'attributes'),
      utilization: blocks.read(`nodes-${cibId}`, element, 'utilization'),
      status: null,
      ...blocks.layout(),
      ...reader.keep(element, ['id', 'uname', 'type', 'score'], ['instance_attributes', 'utilization']),
    });
  }
  return [...nodes.values()];
}

export function readNodeStatus(reader: Reader, state: Element, rank: number): NodeStatus {
  const { in_ccm: membership, crmd, join, expected } = state.attributes;
  const transient = childNamed(state, 'transient_attributes');
  const attributes = readPairs(reader, childrenNamed(transient, 'instance_attributes'));
  const utilization = childrenNamed(transient, 'utilization');
  return {
    rank,
    ...(membership !== undefined && { member: parseBoolean(membership) ?? Number(membership) > 0 }),
    ...(Number(membership) > 1 && { memberSince: Number(membership) }),
    alive: crmd === 'online' || Number(crmd) > 0,
    ...(join && { join }),
    ...(expected && { expected }),
    // These digests are taken over the passwords of fence devices.
    attributes: omitBy(attributes, (_, name) => name.startsWith('#digests-')) as NodeStatus['attributes'],
    ...(utilization.length > 0 && { utilization: readPairs(reader, utilization) }),
    probed: false,
  };
}
