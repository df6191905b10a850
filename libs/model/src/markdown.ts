/** Any text as Markdown that shows it as it is. An underscore inside a word is no markup. */
export function plainMarkdown(text: string): string {
  return text.replaceAll(/[\\`*[\]<>|&~#]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&').replaceAll(/[\r\n]+/g, ' ');
}
