import type { Source } from '../../report';

/** Walks a text line by line, whichever line ends it has, without holding all its lines at once. */
export class Cursor {
  /** The current line, without its end. */
  line = '';
  /** Where the current line starts in the text. */
  start = 0;
  private number = 0;
  private nextStart = 0;
  private readonly lineEnd = /[\r\n]/g;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  get at(): Required<Source> {
    return { file: this.file, line: this.number };
  }

  advance(): boolean {
    if (this.nextStart >= this.text.length) return false;
    this.number++;
    this.readFrom(this.nextStart);
    return true;
  }

  /** Makes the rest of the line that holds a later position the current line. */
  skipTo(position: number): void {
    while (this.nextStart <= position && this.advance());
    this.line = this.line.slice(position - this.start);
    this.start = position;
  }

  /** Where the next line starts that passes a test, or the end of the text. */
  startOfNext(test: (line: string) => boolean): number {
    const ahead = new Cursor(this.file, this.text.slice(this.nextStart));
    while (ahead.advance()) if (test(ahead.line)) return this.nextStart + ahead.start;
    return this.text.length;
  }

  /** Hands the lines from the current one up to `end` to a cursor of their own, and moves to the last of them. */
  takeUntil(end: number): Cursor {
    const taken = new Cursor(this.file, this.text.slice(this.start, end));
    taken.number = this.number - 1;
    while (this.nextStart < end && this.advance());
    return taken;
  }

  private readFrom(start: number): void {
    const { text, lineEnd } = this;
    lineEnd.lastIndex = start;
    const end = lineEnd.test(text) ? lineEnd.lastIndex - 1 : text.length;
    this.start = start;
    this.line = text.slice(start, end);
    this.nextStart = end + (text.startsWith('\r\n', end) ? 2 : 1);
  }
}
