import {
  listOf,
  MASK,
  testsOf,
  type PacemakerCluster,
  type PacemakerNode,
  type PacemakerRule,
} from '@berth/model';
import type { ExportOptions, ExportResult } from '../files';
import { OPTION_SECTIONS } from './vocabulary';
import { writeResources } from './write/resources';
import { writeRule } from './write/rules';
import { writeStatus } from './write/status';
import { Writer } from './write/writer';
import { element, writeXml, type Element } from './xml';

/** That of Pacemaker 2.1.5, for a cluster that was not imported. pcs cannot edit a CIB that names none. */
const FEATURE_SET = { crm_feature_set: '3.16.1' };
const HEADER = { 'validate-with': 'pacemaker-3.9', admin_epoch: 0, epoch: 1, num_updates: 0 };

/** A whole CIB. Its status section is made anew from the state that the cluster is in. */
export function exportPacemaker(
  cluster: PacemakerCluster,
  { withSecrets = false }: ExportOptions,
): ExportResult {
  const { options, kept } = cluster;
  const header = { ...HEADER, ...(kept.cib?.attributes ?? FEATURE_SET) };
  const notes: string[] = [];
  const rules = cluster.rules.filter(({ enabled }) => enabled);
  const needed = rules.reduce((most, rule) => Math.max(most, schemaNeeded(rule)), 0);
  if (needed > schemaNumber(header['validate-with'])) {
    header['validate-with'] = `pacemaker-${Math.floor(needed / 100)}.${needed % 100}`;
    notes.push(`The rules need a newer schema, so the CIB now names ${header['validate-with']}.`);
  }
  const writer = new Writer(cluster, schemaNumber(header['validate-with']), withSecrets);
  const section = (name: string, children: Element[], attributes = {}): Element =>
    element(name, { ...kept[name]?.attributes, ...attributes }, [
      ...children,
      ...writer.children(name, kept[name]),
    ]);
  const optionSection = (field: keyof typeof OPTION_SECTIONS): Element =>
    element(
      OPTION_SECTIONS[field],
      {},
      writer.blocks(OPTION_SECTIONS[field], field, options[field], options.blocks),
    );
  const tags = Object.entries(options.tags).map(([id, members]) =>
    element(
      'tag',
      { id },
      members.map((member) => element('obj_ref', { id: member })),
    ),
  );

  const configuration = section('configuration', [
    optionSection('properties'),
    element(
      'nodes',
      {},
      cluster.nodes.map((node) => writeNode(writer, node)),
    ),
    section('resources', writeResources(writer, cluster.resources)),
    section(
      'constraints',
      rules.flatMap((rule) => writeRule(writer, rule)),
    ),
    ...[
      optionSection('resourceDefaults'),
      optionSection('operationDefaults'),
      element('tags', {}, tags),
    ].filter(({ children }) => children.length > 0),
  ]);
  const status = section('status', writeStatus(writer, cluster));
  const cib = section('cib', [configuration, status], { ...header, 'have-quorum': Number(cluster.quorate) });

  const disabled = cluster.rules.filter(({ enabled }) => !enabled).map(({ id }) => id);
  if (disabled.length > 0)
    notes.push(`Pacemaker cannot disable a constraint, so ${listOf(disabled)} is left out.`);
  if (!withSecrets && cluster.secrets) {
    notes.push(
      "Agent parameters are masked, so do not load this into a cluster. An administrator's export has them.",
    );
  }
  const unknown = Object.entries(cluster.secrets ?? {}).filter(([, values]) =>
    Object.values(values).includes(MASK),
  );
  if (withSecrets && unknown.length > 0) {
    notes.push(
      `Berth has only masks for parameters of ${listOf(unknown.map(([id]) => id))}. Set them before you load this.`,
    );
  }
  if (options['quorum-device-votes'] > 0 || cluster.nodes.some(({ votes }) => votes !== 1)) {
    notes.push('A CIB holds neither votes nor a quorum device. They belong in corosync.conf.');
  }
  return { files: { 'cib.xml': writeXml(cib) }, notes };
}

function writeNode(writer: Writer, node: PacemakerNode): Element {
  const { cibId: id, name, type, blocks, kept } = node;
  const score = writer.attributes(node, { score: 'score' });
  return element('node', { id, uname: name, type, ...score, ...kept?.attributes }, [
    ...writer.blocks(id, 'attributes', node.attributes, blocks),
    ...writer.blocks(`nodes-${id}`, 'utilization', node.utilization, blocks),
    ...writer.children(name, kept),
  ]);
}

/** 309 for `pacemaker-3.9`. `none` and `pacemaker-next` take everything. */
function schemaNumber(name: string): number {
  const [, major, minor] = /^pacemaker-(\d+)\.(\d+)$/.exec(name) ?? [];
  return major ? Number(major) * 100 + Number(minor) : 399;
}

/** The first schema that has all that the rule uses. */
function schemaNeeded(rule: PacemakerRule): number {
  if (rule.type === 'scored-colocation') return rule.influence === undefined ? 0 : 306;
  if (rule.type === 'order') return rule.requireAll === undefined ? 0 : 203;
  if (rule.type === 'ticket') return 0;
  const tests =
    rule.clauses?.flatMap(({ when }) => testsOf(when).filter((test) => test.test === 'attribute')) ?? [];
  if (tests.some(({ compareAs }) => compareAs === 'integer')) return 305;
  if (tests.some(({ valueSource }) => valueSource)) return 209;
  return rule.pattern !== undefined || rule.discovery || rule.role || rule.sets ? 206 : 0;
}
