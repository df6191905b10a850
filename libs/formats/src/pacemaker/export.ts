import { listOf, testsOf, type PacemakerCluster, type PacemakerNode, type PacemakerRule } from '@berth/model';
import type { ExportOptions, ExportResult } from '../files';
import { emptyHolders, refuseDanglingNames, withoutEmptyHolders } from './loadable';
import { reveal } from './secrets/conceal';
import { OPTION_SECTIONS } from './vocabulary';
import { writeResources } from './write/resources';
import { writeRule } from './write/rules';
import { writeStatus } from './write/status';
import { schemaOf, USUAL_SCHEMA, Writer } from './write/writer';
import { element, writeXml, type Element } from './xml';

/** That of Pacemaker 2.1.5, for a cluster that was not imported. pcs cannot edit a CIB that names none. */
const FEATURE_SET = { crm_feature_set: '3.16.1' };
const HEADER = { 'validate-with': USUAL_SCHEMA, admin_epoch: 0, epoch: 1, num_updates: 0 };

/** A whole CIB. Its status section is made anew from the state that the cluster is in. */
export function exportPacemaker(
  stored: PacemakerCluster,
  { withSecrets = false }: ExportOptions,
): ExportResult {
  refuseDanglingNames(stored);
  const { cluster, unknown } = withSecrets ? reveal(stored) : { cluster: stored, unknown: [] };
  const { options, kept } = cluster;
  const header = { ...HEADER, ...(kept.cib?.attributes ?? FEATURE_SET) };
  const notes: string[] = [];
  const rules = cluster.rules.filter(({ enabled }) => enabled);
  const schema = rules.reduce((most, rule) => Math.max(most, schemaNeeded(rule)), schemaOf(cluster));
  if (schema > schemaOf(cluster)) {
    header['validate-with'] = `pacemaker-${Math.floor(schema / 100)}.${schema % 100}`;
    notes.push(`The rules need a newer schema, so the CIB now names ${header['validate-with']}.`);
  }
  const writer = new Writer(cluster, schema);
  const section = (name: string, children: Element[], attributes = {}): Element => ({
    ...element(name, { ...kept[name]?.attributes, ...attributes }, [
      ...children,
      ...writer.children(kept[name]),
    ]),
    comments: kept[name]?.comments,
  });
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
    section('resources', writeResources(writer, withoutEmptyHolders(cluster).resources)),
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
  const status = section('status', writeStatus(cluster));
  const cib = section('cib', [configuration, status], { ...header, 'have-quorum': Number(cluster.quorate) });

  const disabled = cluster.rules.filter(({ enabled }) => !enabled).map(({ id }) => id);
  if (disabled.length > 0)
    notes.push(`Pacemaker cannot disable a constraint, so ${listOf(disabled)} is left out.`);
  const empty = [...emptyHolders(cluster)];
  if (empty.length > 0)
    notes.push(`Pacemaker rejects a group or clone without members, so ${listOf(empty)} is left out.`);
  if (!withSecrets && cluster.secrets)
    notes.push("Secrets are masked, so do not load this into a cluster. An administrator's export has them.");
  if (unknown.length > 0)
    notes.push(
      `Berth was given only masks for values of ${listOf(unknown)}, so they are left out. Set them before you load this.`,
    );
  if (options['quorum-device-votes'] > 0 || cluster.nodes.some(({ votes }) => votes !== 1)) {
    notes.push('A CIB holds neither votes nor a quorum device. They belong in corosync.conf.');
  }
  return { files: { 'cib.xml': writeXml(cib) }, notes };
}

function writeNode(writer: Writer, node: PacemakerNode): Element {
  const { cibId: id, name, type, blocks, kept } = node;
  const score = writer.attributes(node, { score: 'score' });
  const written = element('node', { id, uname: name, type, ...score, ...kept?.attributes }, [
    ...writer.blocks(id, 'attributes', node.attributes, blocks),
    ...writer.blocks(`nodes-${id}`, 'utilization', node.utilization, blocks),
    ...writer.children(kept),
  ]);
  return { ...written, comments: kept?.comments };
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
