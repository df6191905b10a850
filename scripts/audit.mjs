// Fails on a known vulnerability of high severity. Most of what Berth ships is bundled from devDependencies, which
// "npm audit --omit=dev" would pass over, so all packages count.
import { spawnSync } from 'node:child_process';

const { stdout } = spawnSync('npm', ['audit', '--json', '--include=dev'], {
  encoding: 'utf8',
  maxBuffer: 2 ** 26,
});
const { vulnerabilities, statusCode, message } = JSON.parse(stdout);

if (!vulnerabilities) {
  // Mirrors often serve packages but no advisories.
  const hasNoAdvisories = [404, 405, 501].includes(statusCode);
  console.log(hasNoAdvisories ? `Not audited: this registry has no advisories (${statusCode}).` : message);
  process.exit(hasNoAdvisories ? 0 : 1);
}
const found = Object.values(vulnerabilities);
for (const { name, range, severity } of found) console.log(`${severity}: ${name} ${range}`);
console.log(`${found.length} packages have known vulnerabilities.`);
process.exitCode = found.some(({ severity }) => ['high', 'critical'].includes(severity)) ? 1 : 0;
