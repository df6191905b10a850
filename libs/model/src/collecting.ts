import type { Manager } from './base';

// What the dashboard and the command both need to get a cluster's files to an import.

/** Every line and key that it copies is named in it, so that no secret can reach the archive. */
const COLLECT_PROXMOX = String.raw`perl <<'END'
use strict; use JSON::PP; use File::Basename; use File::Path 'make_path'; use File::Temp 'tempdir';
umask 077; chdir '/etc/pve' or die "Run this as root on a Proxmox VE node.\n";
my ($dir, $archive) = (tempdir(CLEANUP => 1), "$ENV{HOME}/berth-cluster.tar.gz");
sub save { make_path(dirname "$dir/$_[0]"); open my $f, '>', "$dir/$_[0]" or die $!; print $f $_[1]; close $f or die $! }
sub trim { my ($key, $first, @rest) = $_[0] =~ /^(\s*\S+ )(.*=.*)/ ? ($1, split /,/, $2) : return $_[0];
  $key . join ',', $first =~ /=/ ? () : $first, grep /^(bridge|cputype|current|dirid|file|host|mapping|media|node|replicate|shared|volume)=/, $first, @rest }
sub copy { my ($files, $keep, $edit) = @_; for my $file (glob $files) {
  my @lines; if (open my $f, '<', $file) { chomp(@lines = <$f>) } elsif (!$!{ENOENT}) { die "$file: $!\n" }
  save $file, join '', map { ($edit ? $edit->($_) : $_) . "\n" } grep /^(?:$keep)/, @lines } }
my %kept = map { $_ => 1 } qw(Algorithm State children cpuinfo cpus fail_count host id iface in last_sync memory min_size model name pool_name root size total type);
sub only { my $v = shift; ref $v eq 'HASH' ? { map { $_ => only($v->{$_}) } grep $kept{$_}, keys %$v } : ref $v eq 'ARRAY' ? [map only($_), @$v] : $v }
sub ask { my ($file, $path, $whole) = @_; print "Reading $path\n";
  my $reply = eval { decode_json qx(timeout 30 pvesh get $path --output-format json </dev/null) } or return !warn "Could not read $path\n";
  save "$file.json", encode_json($whole ? $reply : only $reply); $reply }
copy 'ha/resources.cfg ha/rules.cfg ha/groups.cfg', '[a-z-]+: |$|\s+(affinity|auto-rebalance|comment|disable|failback|group|max_relocate|max_restart|nodes|nofailback|resources|restricted|state|strict)\b';
copy 'datacenter.cfg', '(crs|ha):';
copy 'corosync.conf', '\s*(\w+\s*\{|\}|(algorithm|auto_tie_breaker|expected_votes|last_man_standing|name|quorum_votes|two_node|votes):)';
copy 'storage.cfg replication.cfg sdn/{zones,vnets}.cfg mapping/{pci,usb,directory}.cfg', '\w|$|\s+(data-pool|disable|fs-name|live-migration-capable|map|mdev|monhost|nodes|pool|remove_job|schedule|shared|source|target|zone)(\s|$)', \&trim;
copy 'nodes/*/{qemu-server,lxc}/*.conf', '\[|((dev|efidisk|hostpci|ide|mp|net|parallel|sata|scsi|serial|tpmstate|usb|virtio|virtiofs)\d+|cdrom|cores|cpu|cpulimit|hostname|hugepages|memory|name|parent|rootfs|sockets|template|vcpus):', \&trim;
save 'pveversion.txt', join '', grep /^pve-ha-manager:/, qx(pveversion -v);
my $rows = ask 'cluster-resources', '/cluster/resources', 1 or die "Nothing was saved.\n";
ask 'manager-status', '/cluster/ha/status/manager_status', 1;
ask 'qdevice', '/cluster/config/qdevice';
if (-e 'ceph.conf') { copy 'ceph.conf', '\[mon\.|\s*host\s*='; ask "ceph/$_", "/nodes/localhost/ceph/$_" for qw(mon osd pool) }
for my $node (map $_->{node}, grep { $_->{type} eq 'node' && $_->{status} eq 'online' } @$rows) {
  ask "nodes/$node/status", "/nodes/$node/status" or next;
  ask "nodes/$node/network", "/nodes/$node/network --type any_bridge";
  ask "nodes/$node/replication", "/nodes/$node/replication" }
system('tar', '-czf', $archive, '-C', $dir, '.') == 0 or die "Nothing was saved.\n";
print "Give $archive to Berth.\n";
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
