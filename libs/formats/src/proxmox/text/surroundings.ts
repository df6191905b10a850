import { stripVTControlCharacters } from 'node:util';

const PROMPTS_AND_HEADINGS = [
  /^\[?[\w.-]+@[\w.-]+[: ][^#$%]*[#$%](\s|$)/, // root@pve1:~# cat rules.cfg
  /^([\w.-]+:[~/][^#$]*#|\$|PS [A-Z]:\\[^>]*>)(\s|$)/, // pve1:~# cat rules.cfg, $ cat rules.cfg, or PS C:\> ssh
  /^(==> .* <==|```\w*)$/, // the heading that `tail` prints, or a code fence
  /^(ha-manager (status|config)|pveversion|pvesh get \S+|cat \S+)( +-[\w-]+([ =]\w[\w-]*)?)*$/, // the command alone
];
const LABEL = /^\[[^\]]*\]:?$/;

/** Whether a trimmed line is what a terminal or a forum puts around a file. */
export function isPromptOrHeading(line: string): boolean {
  const plain = line.includes('\x1b') ? stripVTControlCharacters(line) : line;
  return PROMPTS_AND_HEADINGS.some((pattern) => pattern.test(plain));
}

/** A line such as `[rules.cfg]`, which in some files starts a section instead. */
export function isLabel(line: string): boolean {
  return LABEL.test(line);
}

/** `[100.conf]` names a file, where `[before-update]` starts a section. */
export function isFileLabel(line: string): boolean {
  return isLabel(line) && /\.(cfg|conf|json|txt)\b|\/|\w \w/.test(line);
}
