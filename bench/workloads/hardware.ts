import type { Layout, Service } from './layout';

const STORAGE = `dir: local
\tpath /var/lib/vz

nfs: nas
\tserver 192.0.2.5
\texport /guests

rbd: pool
\tmonhost 192.0.2.10

zfspool: tank
\tpool tank
`;

/** One guest in this many has its disk on ZFS, replicated to the next node, and so fails to start on most. */
const REPLICATED = 100;

/** The hardware of every guest: two disks and two networks, nearly all shared by every node. */
export function hardwareFiles({ names, services }: Layout): Record<string, string> {
  const bridges = JSON.stringify(['vmbr0', 'vmbr1'].map((iface) => ({ iface, type: 'bridge' })));
  const job = ({ number, node }: Service): string =>
    `local: ${number}-0\n\ttarget ${names[(names.indexOf(node) + 1) % names.length]}\n`;
  return Object.fromEntries([
    ['storage.cfg', STORAGE],
    ['replication.cfg', services.filter(isReplicated).map(job).join('\n')],
    ['pveversion.txt', 'pve-ha-manager: 5.2.0\n'],
    ...names.map((node) => [`nodes/${node}/network.json`, bridges] as const),
    ...services.map(
      (guest) => [`nodes/${guest.node}/qemu-server/${guest.number}.conf`, config(guest)] as const,
    ),
  ]);
}

const isReplicated = ({ number }: Service): boolean => number % REPLICATED === 0;

function config(guest: Service): string {
  const { number, cpus, gib } = guest;
  return `cores: ${cpus}
cpu: x86-64-v2-AES
ide2: none,media=cdrom
memory: ${gib * 1024}
name: guest-${number}
net0: virtio=BC:24:11:00:00:01,bridge=vmbr0
net1: virtio=BC:24:11:00:00:02,bridge=vmbr1
scsi0: ${isReplicated(guest) ? 'tank' : 'pool'}:vm-${number}-disk-0,size=32G
scsi1: nas:${number}/vm-${number}-disk-1.raw,size=200G
`;
}
