import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { guest, node } from './samples';

const lines = (...texts) => `${texts.join('\n')}\n`;

/** A made-up /etc/pve with one of everything. Each value that holds `SEK-` is a secret. */
export const ETC_PVE = {
  'ha/resources.cfg': 'vm: 100\n\tstate started\n\nvm: 101\n\tmax_restart 2\n\nct: 200\n',
  'storage.cfg': lines(
    'dir: local\n\tpath /var/lib/vz\n\tcontent iso\n',
    'zfspool: tank\n\tpool tank\n\tnodes b,a\n',
    'lvm: san\n\tvgname san\n\tshared 1\n\tdisable\n',
    'rbd: vms\n\tpool fast\n',
    'rbd: far\n\tmonhost 10.0.0.1\n\tusername SEK-user\n',
    'cifs: nas\n\tserver nas\n\toptions password=SEK-share',
  ),
  'replication.cfg': lines(
    'local: 100-0\n\tcomment SEK-note\n\ttarget b\n\tsource a\n\tschedule mon..fri 8..17:0/30\n',
    'local: 200-0\n\ttarget a\n\tsource b\n',
    'local: 200-1\n\ttarget c\n\tremove_job full',
  ),
  'mapping/pci.cfg': lines(
    'gpu\n\tdescription SEK-card\n\tlive-migration-capable 1',
    '\tmap id=10de:2236,node=a,path=0000:01:00.0,description="SEK-one,SEK-two"',
    '\tmap id=10de:2236,node=a,path=0000:02:00.0\n\tmap id=10de:2236,node=b,path=0000:01:00.0\n\tmdev 1',
  ),
  'mapping/usb.cfg': 'dongle\n\tmap id=0529:0001,node=a\n',
  'mapping/directory.cfg': 'share\n\tmap node=b,path=/srv\n',
  'sdn/zones.cfg': 'vlan: office\n\tbridge vmbr0\n\tnodes a,b\n\nsimple: lab\n\tipam SEK-ipam\n',
  'sdn/vnets.cfg': 'vnet: lan\n\tzone office\n\ttag 10\n\nvnet: play\n\tzone lab\n',
  'ceph.conf':
    '[global]\n\tkey = SEK-ceph\n\n[mon.a]\n\tpublic_addr = 10.0.0.1\n\n[mon.second]\n\thost = b.example.com\n',
  'nodes/a/qemu-server/100.conf': lines(
    '#The password is SEK-description',
    'args: -object secret,data=SEK-args',
    'cipassword: SEK-hash',
    'cores: 2',
    'cpu: cputype=host,flags=+aes',
    'efidisk0: tank:vm-100-disk-1,efitype=4m',
    'hostpci0: mapping=gpu,pcie=1',
    'hostpci1: 0000:03:00',
    'hugepages: 2',
    'ide0: tank:vm-100-cloudinit,media=cdrom',
    'ide2: local:iso/setup.iso,media=cdrom',
    'ide3: none,media=cdrom',
    'memory: current=2048',
    'name: db',
    'net0: virtio=BC:24:11:00:00:01,bridge=vmbr0',
    'net1: virtio=BC:24:11:00:00:02,bridge=lan',
    'net2: virtio=BC:24:11:00:00:03',
    'parent: before',
    'scsi0: tank:vm-100-disk-0,serial=SEK-serial,size=8G',
    'scsi1: file=tank:vm-100-disk-2,replicate=0',
    'scsi2: /dev/disk/by-id/ata-1',
    'scsihw: virtio-scsi-single',
    'serial0: socket',
    'serial1: /dev/ttyS0',
    'sockets: 2',
    'sshkeys: SEK-key',
    'usb0: mapping=dongle',
    'usb1: host=1-2',
    'usb2: spice',
    'virtiofs0: share,cache=auto',
    '',
    '[before]',
    'cipassword: SEK-old',
    'scsi5: san:vm-100-disk-9',
  ),
  'nodes/b/qemu-server/101.conf': 'virtio0: vms:vm-101-disk-0\n\n[PENDING]\nnet0: virtio,bridge=vmbr9\n',
  'nodes/b/qemu-server/900.conf': 'template: 1\nscsi0: vms:base-900-disk-0\n',
  'nodes/b/lxc/200.conf': lines(
    'cores: 4',
    'cpulimit: 1.5',
    'dev0: /dev/dri/renderD128,gid=104',
    'hostname: proxy',
    'mp0: /srv/media,mp=/media',
    'mp1: /mnt/pve/nas,mp=/nas,shared=1',
    'net0: name=eth0,bridge=vmbr1,ip=dhcp',
    'rootfs: tank:subvol-200-disk-0,size=8G',
    'lxc.environment: TOKEN=SEK-token',
  ),
};

const osd = (more = {}) => ({ type: 'osd', name: 'osd.0', in: 1, ...more });
const host = (name, ...children) => ({ type: 'host', name, children });

/** What the API answers beside it, by path. */
export const REPLIES = {
  '/cluster/resources': [
    guest(100, 'a'),
    guest(101, 'b'),
    guest(200, 'b', { type: 'lxc' }),
    guest(900, 'b', { template: 1 }),
    node('a'),
    node('b'),
    { type: 'node', node: 'c', status: 'offline' },
  ],
  '/cluster/config/qdevice': { State: 'Connected', Algorithm: 'Fifty-Fifty split' },
  '/nodes/a/network': [
    { iface: 'vmbr0', type: 'bridge', comments: 'SEK-comment' },
    { iface: 'eno1', type: 'eth' },
  ],
  '/nodes/b/network': [
    { iface: 'vmbr1', type: 'OVSBridge' },
    { iface: 'vmbr0', type: 'bridge' },
  ],
  '/nodes/a/status': { cpuinfo: { cpus: 8, model: 'EPYC 7302' }, memory: { total: 1000 } },
  '/nodes/b/status': { cpuinfo: { cpus: 8, model: 'Xeon 4314' }, memory: { total: 1000 } },
  '/nodes/a/replication': [{ id: '100-0', last_sync: 1_798_761_600, fail_count: 3, error: 'SEK-error' }],
  '/nodes/b/replication': [{ id: '200-0', last_sync: 1_798_761_600, fail_count: 0 }],
  '/nodes/localhost/ceph/mon': ['c', 'a', 'b'].map((name) => ({ name, host: name })),
  '/nodes/localhost/ceph/osd': {
    root: {
      children: [{ type: 'root', children: [host('b', osd()), host('a', osd()), host('c', osd({ in: 0 }))] }],
    },
  },
  '/nodes/localhost/ceph/pool': [{ pool_name: 'fast', size: 3, min_size: '2' }],
};

export const PVEVERSION = lines(
  'proxmox-ve: 9.0.0 (running kernel: 6.14.8-2-pve)',
  'proxmox-kernel-6.14.8-2-pve-signed: 6.14.8-2',
  'ifupdown: residual config',
  'pve-ha-manager: 5.0.4',
  'qemu-server: 9.0.16',
);

const fileOf = (path) => `${path.slice(1).replace('cluster/resources', 'cluster-resources')}.json`;

/** All of it as files. */
export const EQUIPPED = {
  ...Object.fromEntries(
    Object.entries(REPLIES).map(([path, reply]) => [fileOf(path), JSON.stringify(reply)]),
  ),
  ...ETC_PVE,
  'pveversion.txt': PVEVERSION,
};

/** A folder that lasts as long as the test. */
export function folderOf(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), 'berth-files-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o700 });
  }
  return folder;
}
