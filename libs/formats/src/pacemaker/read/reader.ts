import type { Finding, Kept, Refusal } from '@berth/model';
import { unreadable, type Report } from '../../report';
import { descendants, writeXml, type Element } from '../xml';

/** References may copy this many elements in all, so that a small file cannot grow without bound. */
const REFERENCE_BUDGET = 1_000_000;

export function refuseFile(file: string, message: string, line?: number): Refusal {
  return unreadable([{ severity: 'error', code: 'unreadable-cib', message, file, line }]);
}

/** What the parts of one import share. */
export class Reader {
  private definitions: Map<string, Element> | undefined;
  private referenced: Set<string | undefined> | undefined;
  private copied = 0;

  constructor(
    private readonly file: string,
    private readonly configuration: Element,
    private readonly report: Report,
    /** Whether the text has any at all. Most have none, and need no search. */
    private readonly has: { comments: boolean; references: boolean },
  ) {}

  note(severity: Finding['severity'], code: string, message: string, at?: Element): void {
    this.report.add({ severity, code, message, file: this.file, line: at?.line });
  }

  refusal(message: string, at?: Element): Refusal {
    return refuseFile(this.file, message, at?.line);
  }

  required(element: Element, attribute: string): string {
    const value = element.attributes[attribute];
    if (!value) throw this.refusal(`<${element.name}> has no ${attribute}.`, element);
    if (value === '__proto__') throw this.refusal(`The ${attribute} "${value}" is reserved.`, element);
    return value;
  }

  /** The element itself, or the one that its `id-ref` stands for. */
  resolve(element: Element): Element {
    const reference = element.attributes['id-ref'];
    if (reference === undefined) return element;
    this.definitions ??= new Map(
      descendants(this.configuration).map((one) => [`${one.name} ${one.attributes.id}`, one]),
    );
    const target = this.definitions.get(`${element.name} ${reference}`);
    if (!target) throw this.refusal(`There is no <${element.name}> with the id "${reference}".`, element);
    this.copied += descendants(target).length;
    if (this.copied > REFERENCE_BUDGET) throw this.refusal('Its id-ref copies are too large.', element);
    return target;
  }

  /** Whether any of these elements refers to another by `id-ref`, or is referred to. */
  areShared(elements: Element[]): boolean {
    if (!this.has.references) return false;
    const references = (this.referenced ??= new Set(
      descendants(this.configuration).flatMap(({ attributes }) => attributes['id-ref'] ?? []),
    ));
    return elements
      .flatMap((one) => descendants(one))
      .some(({ attributes }) => attributes['id-ref'] !== undefined || references.has(attributes.id));
  }

  /**
   * The attributes and children of an element that have not been read, and the comments that no other
   * item has kept. Those in `members` are left to them.
   */
  keep(element: Element, attributes: string[], children: string[], members: string[] = []): { kept?: Kept } {
    const kept: Kept = {};
    for (const name in element.attributes) {
      if (!attributes.includes(name)) (kept.attributes ??= {})[name] = element.attributes[name]!;
    }
    for (const child of element.children) {
      if (!children.includes(child.name) && !members.includes(child.name))
        (kept.children ??= []).push(this.asText(child));
    }
    if (this.has.comments) {
      const parts = element.children.filter(({ name }) => !members.includes(name));
      const comments = [element, ...parts.flatMap((part) => descendants(part))].flatMap((one) =>
        this.takeComments(one),
      );
      if (comments.length > 0) kept.comments = comments;
    }
    return kept.attributes || kept.children || kept.comments ? { kept } : {};
  }

  private asText(element: Element): string {
    // Digests are taken over passwords.
    for (const { attributes } of descendants(element)) {
      for (const name in attributes) if (name.endsWith('-digest')) delete attributes[name];
    }
    const text = writeXml(element).trimEnd();
    for (const one of descendants(element)) this.takeComments(one);
    return text;
  }

  private takeComments(element: Element): string[] {
    return element.comments?.splice(0) ?? [];
  }
}
