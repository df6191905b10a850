import type { Manager } from './base';
import { COLLECTING } from './collecting';
import { shellWord } from './text';

export const UPLOAD_MINUTES = 10;

interface UploadTarget {
  manager: Manager;
  /** Where the node reaches Berth. */
  origin: string;
  cluster: string;
  secret: string;
}

/** Collects the cluster's files and sends them. The token goes through a pipe, so no list of processes shows it. */
function uploadScript({ manager, origin, cluster, secret }: UploadTarget): string {
  const { command, file } = COLLECTING[manager];
  const name = file.replace('~/', '');
  return `#!/bin/bash
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export HOME=$folder
${command}
printf '{"files":{"${name}":{"base64":"%s"}}}' "$(base64 -w0 ${name})" |
  curl --silent --show-error --fail-with-body --max-time 300 --request PUT --data-binary @- \\
    --header 'Content-Type: application/json' --header @<(echo ${shellWord(`Authorization: Bearer ${secret}`)}) \\
    ${shellWord(`${origin}/api/v1/clusters/${cluster}/files`)}
`;
}

/** Lines for a node's root shell. They start the timer only if a first upload works. */
export function uploadTimerCommands(target: UploadTarget): string {
  return `bash -e <<'BERTH'
install -m 700 /dev/stdin /usr/local/sbin/berth-upload <<'SCRIPT'
${uploadScript(target)}SCRIPT
/usr/local/sbin/berth-upload </dev/null
cat > /etc/systemd/system/berth-upload.service <<'UNIT'
[Unit]
Description=Send the cluster's files to Berth
[Service]
Type=oneshot
ExecStart=/usr/local/sbin/berth-upload
UNIT
cat > /etc/systemd/system/berth-upload.timer <<'UNIT'
[Timer]
OnCalendar=*:0/${UPLOAD_MINUTES}
[Install]
WantedBy=timers.target
UNIT
systemctl daemon-reload
systemctl enable --now berth-upload.timer
BERTH`;
}
