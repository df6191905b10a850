import type { Layout, Service, Tie } from './layout';

const AGENT = 'class="ocf" provider="heartbeat" type="Dummy"';
const DIGEST_OF_NO_PARAMETERS = 'f2317cad3d54cec5d7d7aa7d0bf35cf8';

export function cib({ names, services, ties, clones }: Layout): string {
  const share = Math.ceil(services.length / names.length);
  const cloned = Array.from({ length: clones }, (_, i) => `everywhere${i}`);
  const options = {
    'stonith-enabled': false,
    'enable-startup-probes': false,
    'placement-strategy': 'balanced',
  };
  return [
    '<cib crm_feature_set="3.16.2" validate-with="pacemaker-3.9" admin_epoch="0" epoch="1" num_updates="0" have-quorum="1" dc-uuid="1">',
    `<configuration><crm_config>${pairs('cluster_property_set', 'options', options)}</crm_config><nodes>`,
    ...names.map((name, i) => {
      const size = pairs('utilization', `${name}-size`, { cpu: share * 12, memory: share * 24 });
      return `<node id="${i + 1}" uname="${name}">${size}</node>`;
    }),
    '</nodes><resources>',
    ...services.map(({ number, cpus, gib }) => {
      const size = pairs('utilization', `r${number}-size`, { cpu: cpus, memory: gib });
      return `<primitive id="r${number}" ${AGENT}>${size}</primitive>`;
    }),
    ...cloned.map((id) => `<clone id="${id}-clone"><primitive id="${id}" ${AGENT}/></clone>`),
    '</resources><constraints>',
    ...ties.flatMap(constraints),
    `</constraints><rsc_defaults>${pairs('meta_attributes', 'defaults', { 'resource-stickiness': 100 })}</rsc_defaults>`,
    '</configuration><status>',
    ...names.flatMap((name, i) => [
      `<node_state id="${i + 1}" uname="${name}" in_ccm="true" crmd="online" join="member" expected="member"><lrm id="${i + 1}"><lrm_resources>`,
      ...[...services.filter(({ node }) => node === name).map(({ number }) => `r${number}`), ...cloned].map(
        started,
      ),
      '</lrm_resources></lrm></node_state>',
    ]),
    '</status></cib>\n',
  ].join('\n');
}

/** The same CIB once `node` has failed and been fenced: what `crm_simulate` is timed on. */
export function withNodeOffline(text: string, node: string): string {
  const state = new RegExp(`(<node_state id="\\d+" uname="${node}")[^]*?</node_state>`);
  return text.replace(state, '$1 in_ccm="false" crmd="offline" join="down" expected="down"/>');
}

function pairs(tag: string, id: string, values: Record<string, string | number | boolean>): string {
  const inner = Object.entries(values).map(
    ([name, value]) => `<nvpair id="${id}-${name}" name="${name}" value="${value}"/>`,
  );
  return `<${tag} id="${id}">${inner.join('')}</${tag}>`;
}

function constraints(tie: Tie): string[] {
  const colocation = (id: string, follower: Service, leader: Service, score: string): string =>
    `<rsc_colocation id="${id}" rsc="r${follower.number}" with-rsc="r${leader.number}" score="${score}"/>`;
  return tie.members.flatMap((member, i) => {
    const id = `${tie.id}-${i}`;
    if (tie.kind === 'location') {
      return Object.entries(tie.priorities).map(
        ([node, priority]) =>
          `<rsc_location id="${id}-${node}" rsc="r${member.number}" node="${node}" score="${priority * 200}"/>`,
      );
    }
    const earlier = tie.members.slice(0, i);
    if (tie.kind === 'together')
      return earlier.slice(-1).map((leader) => colocation(id, member, leader, 'INFINITY'));
    return earlier.map((leader, j) => colocation(`${id}-${j}`, member, leader, '-INFINITY'));
  });
}

function started(id: string, index: number): string {
  const key = `${index + 1}:1:0:00000000-0000-0000-0000-000000000000`;
  const operation =
    `<lrm_rsc_op id="${id}_last_0" operation_key="${id}_start_0" operation="start" crm_feature_set="3.16.2" ` +
    `transition-key="${key}" transition-magic="0:0;${key}" call-id="${index + 1}" rc-code="0" op-status="0" ` +
    `interval="0" op-digest="${DIGEST_OF_NO_PARAMETERS}"/>`;
  return `<lrm_resource id="${id}" ${AGENT}>${operation}</lrm_resource>`;
}
