import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

const PACKAGE_FOLDER = /^[^\0]*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const NOTICE_FILE = /^(licen[cs]e|notice|copying)/i;

/** Writes the licence of every package that has code in the bundle, and of those that `copied` names by folder. */
export function thirdPartyLicences(fileName: string, copied: string[] = []): Plugin {
  return {
    name: 'third-party-licences',
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
      const folders = new Set([...modules.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []), ...copied]);
      const notices = new Set([...folders].map(noticeOf));
      this.emitFile({
        type: 'asset',
        fileName,
        source: [...notices].sort().join(`\n\n${'-'.repeat(80)}\n\n`),
      });
    },
  };
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isFile() && NOTICE_FILE.test(entry.name),
  );
  return [`${name} ${version} (${license})`, ...files.map((file) => read(file.name))].join('\n\n');
}
