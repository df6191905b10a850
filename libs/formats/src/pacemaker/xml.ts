import { SaxesParser } from 'saxes';

export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  /** The comments inside it, and those just before it. */
  comments?: string[];
  text?: string;
  line?: number;
}

export class XmlError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

const MAX_DEPTH = 64;

export function parseXml(text: string): Element {
  const parser = new SaxesParser();
  const document = element('');
  const open = [document];
  let comments: string[] = [];
  // The parser's own attributes are hash tables, which take several times the memory of plain objects.
  let attributes: Element['attributes'] = {};
  const refuse = (message: string): never => {
    throw new XmlError(message, parser.line);
  };
  const takeComments = (owner: Element): void => {
    if (comments.length === 0) return;
    owner.comments = [...(owner.comments ?? []), ...comments];
    comments = [];
  };
  const addText = (content: string): void => {
    if (content.trim()) open.at(-1)!.text = (open.at(-1)!.text ?? '') + content;
  };

  parser.on('error', ({ message }) =>
    refuse(`This is not well-formed XML: ${message.replace(/^\d+:\d+: /, '')}`),
  );
  parser.on('doctype', () => refuse('A CIB has no DOCTYPE, and Berth does not read entities.'));
  parser.on('comment', (comment) => comments.push(comment.trim()));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('attribute', ({ name, value }) => (attributes[name] = value));
  parser.on('opentag', ({ name }) => {
    if (open.length > MAX_DEPTH) refuse(`Elements nest deeper than ${MAX_DEPTH} levels.`);
    const child: Element = { name, attributes, children: [], line: parser.line };
    attributes = {};
    takeComments(child);
    open.at(-1)!.children.push(child);
    open.push(child);
  });
  parser.on('closetag', () => takeComments(open.pop()!));
  parser.write(text).close();
  return document.children[0]!;
}

type Attribute = string | number | boolean | undefined;

/** Attributes and children that are undefined are left out. */
export function element(
  name: string,
  attributes: Record<string, Attribute> = {},
  children: (Element | undefined)[] = [],
): Element {
  const texts: Element['attributes'] = {};
  for (const key in attributes) texts[key] = attributes[key]?.toString();
  return { name, attributes: texts, children: children.filter((child) => child !== undefined) };
}

export function childrenNamed(parent: Element | undefined, name: string): Element[] {
  return parent?.children.filter((child) => child.name === name) ?? [];
}

export function childNamed(parent: Element | undefined, name: string): Element | undefined {
  return parent?.children.find((child) => child.name === name);
}

/** An element and all below it, in document order. */
export function descendants(root: Element, found: Element[] = []): Element[] {
  found.push(root);
  for (const child of root.children) descendants(child, found);
  return found;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

// XML cannot hold the other control characters in any form.
const UNWRITABLE = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export function escapeXml(text: string): string {
  return text
    .replace(UNWRITABLE, '\ufffd')
    .replace(/[&<>"\t\n\r]/g, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}

export function writeXml({ name, attributes, children, comments = [], text }: Element, indent = ''): string {
  let xml = '';
  for (const comment of comments) {
    xml += `${indent}<!-- ${comment.replace(UNWRITABLE, '\ufffd').replace(/-(?=-)/g, '- ')} -->\n`;
  }
  xml += `${indent}<${name}`;
  for (const key in attributes) {
    if (attributes[key] !== undefined) xml += ` ${key}="${escapeXml(attributes[key])}"`;
  }
  if (children.length === 0) return text ? `${xml}>${escapeXml(text)}</${name}>\n` : `${xml}/>\n`;
  xml += `>${escapeXml(text?.trim() ?? '')}\n`;
  for (const child of children) xml += writeXml(child, `${indent}  `);
  return `${xml}${indent}</${name}>\n`;
}
