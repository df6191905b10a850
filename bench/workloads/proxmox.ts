import type { Layout, Tie } from './layout';

const GiB = 2 ** 30;

export function proxmoxFiles({ names, services, ties }: Layout, scheduler: string): Record<string, string> {
  const share = Math.ceil(services.length / names.length);
  const guests = services.map(({ number: vmid, node, cpus, gib }) => ({
    id: `qemu/${vmid}`,
    type: 'qemu',
    vmid,
    name: `guest-${vmid}`,
    node,
    template: 0,
    status: 'running',
    maxcpu: cpus,
    maxmem: gib * GiB,
    cpu: 0.2,
    mem: (gib * GiB) / 2,
  }));
  const nodes = names.map((node, i) => {
    const [maxcpu, maxmem] = [share * (2 + (i % 2)), share * (10 + 2 * (i % 3)) * GiB];
    const here = guests.filter((guest) => guest.node === node);
    const cpu = here.reduce((sum, guest) => sum + guest.cpu * guest.maxcpu, 0) / maxcpu;
    const mem = here.reduce((sum, guest) => sum + guest.mem, 0);
    return { id: `node/${node}`, type: 'node', node, status: 'online', maxcpu, maxmem, cpu, mem };
  });
  return {
    'cluster-resources.json': JSON.stringify([...guests, ...nodes]),
    'resources.cfg': services.map(({ number }) => `vm: ${number}\n\tstate started\n`).join('\n'),
    'rules.cfg': ties.map(section).join('\n'),
    'datacenter.cfg': `crs: ha=${scheduler}\n`,
  };
}

function section(tie: Tie): string {
  const resources = `\tresources ${tie.members.map(({ number }) => `vm:${number}`).join()}\n`;
  if (tie.kind !== 'location') {
    return `resource-affinity: ${tie.id}\n\taffinity ${tie.kind === 'together' ? 'positive' : 'negative'}\n${resources}`;
  }
  const nodes = Object.entries(tie.priorities).map((pair) => pair.join(':'));
  return `node-affinity: ${tie.id}\n\tnodes ${nodes.join()}\n${resources}\tstrict ${Number(tie.strict)}\n`;
}
