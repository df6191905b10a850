import { countOf, isForeignFile, LIMITS, listOf, mayBeClusterFile } from '@berth/model';
import { partition, sumBy } from 'es-toolkit';
import type { Files, GivenFiles, Input } from '../files';
import { isCib } from '../pacemaker/import';
import { sourceOfFile } from '../proxmox/facts/sources';
import { isProxmoxFile } from '../proxmox/import';
import { Report } from '../report';
import { Unpacker } from './archives';
import { checkText, decodeText, printoutOf } from './text';

/** Taken whatever they hold, so that a broken one is never passed over. */
const USUAL_NAME =
  /(^|[/\\])((rules|groups|resources|datacenter)\.cfg|corosync\.conf|cib\.xml|(cluster[-_]resources|manager[-_]status)(\.json|\.ya?ml)?|lrm_status|pveversion)(\.txt)?$/i;
/** What a command that failed leaves empty. */
const OUTPUT_NAME = /\.(json|xml|ya?ml)(\.txt)?$/i;
const GUEST_CONFIG = /(^|[/\\])\d+\.conf(\.txt)?$/;
const NODE_FILE = /(^|[/\\])nodes[/\\][^/\\]+[/\\](network|status|replication|lrm_status)(\.\w+)?$/;
const BASE64 = /^[\w+/=\s-]*$/;
const MOST_NAMES = 30;

/** An upload's path tells whether it came with a whole folder. */
export function inputsOf(files: GivenFiles): Input[] {
  return Object.entries(files).map(([path, given]) => {
    const isInFolder = /[/\\]/.test(path);
    const isOptional = isInFolder || isForeignFile(path);
    if (isInFolder && isForeignFile(path)) return { path, isOptional };
    if (typeof given === 'string') return { path, isOptional, content: given };
    if (!BASE64.test(given.base64)) new Report().refuse('not-base64', 'This is not base64.', { file: path });
    return { path, isOptional, content: Buffer.from(given.base64, 'base64') };
  });
}

/** The texts to import, out of files, folders and archives. Says what it passes over. */
export function selectFiles(inputs: Input[], report: Report): Files {
  refusePastLimits(inputs, report);
  const unpacker = new Unpacker(mayBeClusterFile, LIMITS.importBytes);
  const texts = new Map<string, string>();
  const passedOver: string[] = [];
  let hasArchive = false;

  const take = ({ path, content, isOptional }: Input, isMember: boolean): void => {
    if (content === undefined) return void passedOver.push(path);
    const plain = typeof content === 'string' ? content : unpacker.decompress(path, content);
    const members = typeof plain === 'string' || isMember ? undefined : unpacker.members(path, plain);
    if (members) {
      hasArchive = true;
      for (const [name, content] of [...members].sort(([a], [b]) => (a < b ? -1 : 1)))
        take({ path: `${path}/${name.replace(/^\.?\//, '')}`, content, isOptional: true }, true);
      return;
    }
    const name = plain === content ? path : path.replace(/\.(gz|bz2)$/i, '');
    const text = typeof plain === 'string' ? plain : decodeText(plain);
    if (isOptional && !isClusterFile(name, text)) passedOver.push(path);
    else texts.set(texts.has(name) ? path : name, text);
  };
  for (const input of inputs) take(input, false);

  for (const [file, text] of texts) checkFile(file, text, report);
  report.refuseIfBroken();
  refuseNothing(texts, passedOver, report);
  if (hasArchive || passedOver.length > 0)
    report.info('files-read', `Read ${listOfFiles([...texts.keys()])}.`);
  if (passedOver.length > 0) report.info('passed-over', `Passed over ${listInFolder(passedOver)}.`);
  return Object.fromEntries(texts);
}

function isClusterFile(path: string, text: string): boolean {
  if (USUAL_NAME.test(path) || sourceOfFile(path) || isCib(text)) return true;
  // Text in an encoding that Berth cannot tell may be any of the cluster's files.
  if (text.includes('\0')) return /\.(cfg|conf|json|txt|xml)$/i.test(path);
  return !/\.ya?ml$/i.test(path) && !printoutOf(text) && isProxmoxFile(text);
}

function checkFile(file: string, text: string, report: Report): void {
  checkText(file, text, report);
  if (OUTPUT_NAME.test(file) && text.trim() === '')
    report.error('empty-file', 'This file is empty. Did the command that was to write it fail?', {
      file,
      line: 1,
    });
  const command = GUEST_CONFIG.test(file) || isCib(text) ? undefined : printoutOf(text);
  if (command) {
    const message = `This is the output of "${command}", which says too little. Save that of "cibadmin --query > cib.xml".`;
    report.error('pacemaker-printout', message, { file, line: 1 });
  }
}

/** An empty rules.cfg says that there are no rules. Blank text under another name says nothing. */
function refuseNothing(texts: Map<string, string>, passedOver: string[], report: Report): void {
  if ([...texts].some(([file, text]) => text.trim() !== '' || /\.cfg(\.txt)?$/i.test(file))) return;
  if (texts.size > 0)
    report.refuse('no-files', 'The text is blank.', { file: [...texts.keys()][0]!, line: 1 });
  const among = passedOver.length > 0 ? ` among ${listInFolder(passedOver)}` : '';
  report.refuse('no-files', `Found no cluster files${among}.`);
}

/** Names some files and, once, the folder that holds them all. Those of single nodes and guests are only counted. */
export function listOfFiles(paths: string[]): string {
  const [guests, rest] = partition(paths, (path) => GUEST_CONFIG.test(path));
  const [nodes, others] = partition(rest, (path) => NODE_FILE.test(path));
  const counted = [
    ...(guests.length > 0 ? [countOf(guests.length, 'guest configuration')] : []),
    ...(nodes.length > 0 ? [countOf(nodes.length, 'node file')] : []),
  ];
  return listInFolder(paths, others, counted);
}

function listInFolder(all: string[], named = all, counted: string[] = []): string {
  const parentOf = (path: string): string => path.replace(/[^/]*\/?$/, '');
  let folder = all.length > 1 ? parentOf(all[0]!) : '';
  for (const path of all) while (!path.startsWith(folder)) folder = parentOf(folder);
  const list = listOf([...counted, ...named.map((path) => path.slice(folder.length))], MOST_NAMES);
  return folder === '' ? list : `${list} in ${folder}`;
}

function refusePastLimits(inputs: Input[], report: Report): void {
  if (inputs.length > LIMITS.importFiles)
    report.error('past-limit', `An import takes at most ${LIMITS.importFiles} files.`);
  if (sumBy(inputs, ({ content }) => content?.length ?? 0) > LIMITS.importBytes)
    report.error('past-limit', `An import takes at most ${LIMITS.importBytes / 2 ** 20} MiB.`);
  report.refuseIfBroken();
}
