import { keptSecretsKey, MASK, type Finding, type Kept, type Refusal, type Values } from '@berth/model';
import { unreadable, type Report } from '../../report';
import { secretSlots } from '../secret-slots';
import { descendants, writeXml, type Element } from '../xml';

/** References may copy this many elements in all, so that a small file cannot grow without bound. */
const REFERENCE_BUDGET = 1_000_000;

export function refuseFile(file: string, message: string, line?: number): Refusal {
  return unreadable([{ severity: 'error', code: 'unreadable-cib', message, file, line }]);
}

/** What the parts of one import share. */
export class Reader {
  readonly secrets = new Map<string, Values>();
  private definitions: Map<string, Element> | undefined;
  private copied = 0;

  constructor(
    private readonly file: string,
    private readonly configuration: Element,
    private readonly report: Report,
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

  /** The attributes and children of an element that have not been read. */
  keep(owner: string, element: Element, attributes: string[], children: string[]): { kept?: Kept } {
    const kept: Kept = {};
    for (const name in element.attributes) {
      if (!attributes.includes(name)) (kept.attributes ??= {})[name] = element.attributes[name]!;
    }
    const unread = element.children.filter(({ name }) => !children.includes(name));
    if (unread.length > 0) kept.children = this.keepWhole(owner, unread);
    return kept.attributes || kept.children ? { kept } : {};
  }

  /** Elements as XML, with what may be a password moved to the secrets. */
  keepWhole(owner: string, elements: Element[]): string[] {
    const copies = structuredClone(elements);
    const hidden: Values = {};
    for (const [index, { holder, attribute }] of secretSlots(copies).entries()) {
      hidden[index] = holder.attributes[attribute]!;
      holder.attributes[attribute] = MASK;
    }
    if (0 in hidden) this.secrets.set(keptSecretsKey(owner), hidden);
    for (const one of copies.flatMap((copy) => descendants(copy))) {
      one.comments = harmlessComments(one);
      for (const name in one.attributes) if (name.endsWith('-digest')) one.attributes[name] = undefined;
    }
    return copies.map((copy) => writeXml(copy).trimEnd());
  }
}

/** A comment that holds markup is configuration that was switched off, perhaps with its password. */
export function harmlessComments({ comments = [] }: Element): string[] {
  return comments.filter((comment) => !/<|passw|secret/i.test(comment));
}
