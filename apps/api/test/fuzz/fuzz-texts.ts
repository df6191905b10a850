import fc from 'fast-check';
import { ADMIN_TOKEN, type Client } from '../support/client';
import { damaged } from './damage';

const WIRE = '//api2/json/cluster';
const MANIFEST = `kind: NodeGroup
metadata: { name: workers }
spec:
  nodeType: CloudEphemeral
  cloudInstances:
    minPerZone: 1
    maxPerZone: 5
    zones: [east, west]
    standby: 20%
    standbyHolder: { notHeldResources: { cpu: 500m, memory: 1Gi } }
  nodeTemplate:
    taints: [{ key: dedicated, value: workers, effect: NoExecute }]
`;

/** Proxmox's API, which the OpenAPI document does not describe. Each has the text that gets damaged. */
const WIRE_CALLS = [
  ['POST', '/ha/rules', 'rule=new&type=node-affinity&resources=vm:150,vm:118&nodes=pve1:2,pve2&strict=0'],
  ['POST', '/ha/rules', 'rule=pair&type=resource-affinity&resources=vm:118,ct:135&affinity=negative'],
  ['PUT', '/ha/rules/mail-home', 'type=node-affinity&nodes=pve1:3,pve3&comment=text&delete=strict'],
  ['POST', '/ha/groups', 'group=new&nodes=pve1:2,pve2&restricted=1&nofailback=0'],
  ['POST', '/ha/resources', 'sid=vm:777&state=started&max_restart=2&failback=0'],
  ['PUT', '/ha/resources/vm:133', 'state=stopped&max_relocate=3&comment=text&delete=failback'],
  ['POST', '/ha/resources/vm:150/migrate', 'node=pve4'],
  ['PUT', '/options', 'crs=ha%3Dstatic,ha-rebalance-on-start%3D1&ha=shutdown_policy%3Dmigrate'],
  ['GET', '/ha/rules', 'type=node-affinity&resource=vm:110'],
  ['GET', '/resources', 'type=vm'],
  ['DELETE', '/ha/resources/ct:135', 'purge=0'],
];

/** Sends damaged forms and manifests. Gives the refusals that wrote; faults show in the server's log. */
export async function fuzzTexts(api: Client, rounds: number, seed: number) {
  await api.post('/clusters', { name: 'texts', example: 'proxmox-9-rules' });
  const wire = api.withHeaders({ authorization: `PVEAPIToken=admin@berth!texts=${ADMIN_TOKEN}` });
  const asForm = { 'content-type': 'application/x-www-form-urlencoded' };
  const stored = async () =>
    JSON.stringify([
      (await api.get('/clusters/texts')).body,
      (await api.get('/clusters/texts/node-pools')).body,
    ]);
  const tally = { requests: 0, accepted: 0, faults: [] as string[] };

  async function fuzz(intact: string, count: number, send: (text: string) => ReturnType<Client['call']>) {
    let before = await stored();
    for (const text of fc.sample(damaged(intact), { seed, numRuns: count })) {
      const [{ status }, after] = [await send(text), await stored()];
      tally.requests++;
      if (status < 400) tally.accepted++;
      else if (after !== before) tally.faults.push(`${status}, but wrote: ${text.slice(0, 400)}`);
      before = after;
    }
  }

  for (const [method, path, form] of WIRE_CALLS) {
    await fuzz(form, rounds, (text) =>
      ['GET', 'DELETE'].includes(method)
        ? wire.call(method, `${WIRE}${path}?${text}`)
        : wire.call(method, WIRE + path, text, asForm),
    );
  }
  await fuzz(MANIFEST, rounds * 5, (manifest) => api.post('/clusters/texts/node-pools/import', { manifest }));
  return tally;
}
