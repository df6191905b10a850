import type { Manager } from './base';

// What the dashboard and the command both need to get a cluster's files to an import.

/** It names each key that it copies from a file that can hold a secret. Perl is on every node. */
const COLLECT_PROXMOX = String.raw`perl <<'END'
use strict; use File::Basename; use File::Path 'make_path'; use File::Temp 'tempdir'; use JSON::PP;
umask 077;
chdir '/etc/pve' or die "Run this as root on a Proxmox VE node.\n";
my ($dir, $archive) = (tempdir(CLEANUP => 1), "$ENV{HOME}/berth-cluster.tar.gz");

# All that is kept of guests, of other files, of "key=value" lists and of the nodes' answers.
my $guest = any(qw(cdrom cores cpu cpulimit dev efidisk hostname hostpci hugepages ide memory mp name net
  parallel parent rootfs sata scsi serial sockets template tpmstate usb vcpus virtio virtiofs));
my $section = any(qw(data-pool disable fs-name live-migration-capable map mdev monhost nodes pool
  remove_job schedule shared source target zone));
my $quorum = any(qw(algorithm auto_tie_breaker expected_votes last_man_standing name quorum_votes
  ring0_addr two_node votes));
my $option = any(qw(bridge cputype current dirid file host mapping media node replicate shared volume));
my $field = any(qw(Algorithm State children cpuinfo cpus fail_count host id iface in last_sync memory
  min_size model name pool_name root size total type));

copy('ha/{resources,rules,groups}.cfg', qr/^(?!\s*#)/);
copy('datacenter.cfg', qr/^(crs|ha):/);
copy('corosync.conf', qr/^\s*(\w+\s*\{|\}|$quorum:)/);
copy('{storage,replication,sdn/zones,sdn/vnets,mapping/pci,mapping/usb,mapping/directory}.cfg',
  qr/^([\w-]+(: \S+)?\s*$|$|\s+$section(\s|$))/, \&options);
copy('nodes/*/{qemu-server,lxc}/*.conf', qr/^(\[|$guest\d*:)/, \&options);
save('pveversion.txt', grep /^pve-ha-manager:/, qx(pveversion -v));
my $rows = ask('cluster-resources', '/cluster/resources') or die "Nothing was saved.\n";
ask('manager-status', '/cluster/ha/status/manager_status');
ask('qdevice', '/cluster/config/qdevice', \&fields);
if (-e 'ceph.conf') {
  copy('ceph.conf', qr/^\s*(\[|host\s*=)/);
  ask("ceph/$_", "/nodes/localhost/ceph/$_", \&fields) for qw(mon osd pool);
}
for my $node (map { $_->{node} } grep { $_->{type} eq 'node' && $_->{status} eq 'online' } @$rows) {
  ask("nodes/$node/status", "/nodes/$node/status", \&fields) or next;
  ask("nodes/$node/network", "/nodes/$node/network --type any_bridge", \&fields);
  ask("nodes/$node/replication", "/nodes/$node/replication", \&fields);
}
system('tar', '-czf', $archive, '-C', $dir, '.') == 0 or die "Nothing was saved.\n";
print "Give $archive to Berth.\n";

sub any { my $words = join '|', @_; qr/(?:$words)/ }
sub save {
  my $path = "$dir/" . shift;
  make_path(dirname($path));
  open my $out, '>', $path or die "$path: $!\n";
  print $out @_;
  close $out or die "$path: $!\n";
}
sub copy {
  my ($pattern, $keep, $edit) = @_;
  for my $file (glob $pattern) {
    my @lines;
    if (open my $in, '<', $file) { chomp(@lines = <$in>) } elsif (not $!{ENOENT}) { die "$file: $!\n" }
    save($file, map { ($edit ? $edit->($_) : $_) . "\n" } grep /$keep/, @lines);
  }
}
sub options {
  my ($key, $list) = $_[0] =~ /^(\s*\S+\s+)(.*=.*)/ or return $_[0];
  $key . join ',', $list =~ /^([^=,]+),/, grep /^$option=/, split /,/, $list;
}
sub ask {
  my ($file, $path, $edit) = @_;
  print "Reading $path\n";
  my $reply = eval { decode_json(qx(timeout 30 pvesh get $path --output-format json </dev/null)) };
  $reply or warn("Could not read $path\n"), return;
  save("$file.json", encode_json($edit ? $edit->($reply) : $reply));
  $reply;
}
sub fields {
  my $value = shift;
  return [map { fields($_) } @$value] if ref $value eq 'ARRAY';
  return $value if ref $value ne 'HASH';
  return { map { $_ => fields($value->{$_}) } grep /^$field$/, keys %$value };
}
END`;

/** What to run as root on any node, and the file that it makes. */
export const COLLECTING: Record<Manager, { command: string; file: string }> = {
  proxmox: { command: COLLECT_PROXMOX, file: '~/berth-cluster.tar.gz' },
  pacemaker: { command: 'cibadmin --query > cib.xml', file: 'cib.xml' },
};

const PRIVATE_FOLDER = /^(priv|\.[^.].*|__MACOSX)$/;
const OTHER_PROXMOX_FILE =
  /^((user|domains|jobs|notifications|status|fence|profiles|controllers|subnets|ipams|dns|fabrics)\.cfg|(vzdump|cpu-models)\.conf|config|crm_commands|ssh_known_hosts)$/;
const POSSIBLE_NAME = /^(\.members|[^.]+|[^.].*\.(cfg|conf|json|txt|xml|ya?ml)(\.gz|\.bz2)?)$/i;

/** A folder of secrets, or a hidden one. Berth opens nothing in it. */
export function isPrivateFolder(name: string): boolean {
  return PRIVATE_FOLDER.test(name);
}

/** Whether a path is that of a secret, or of a file in /etc/pve that says nothing of placement. */
export function isForeignFile(path: string): boolean {
  const folders = path.split(/[/\\]/);
  return OTHER_PROXMOX_FILE.test(folders.pop()!) || folders.some(isPrivateFolder);
}

/** Whether a file is worth opening, by its path within a folder or an archive. */
export function mayBeClusterFile(path: string): boolean {
  return !isForeignFile(path) && POSSIBLE_NAME.test(path.split(/[/\\]/).at(-1)!);
}
