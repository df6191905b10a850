const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/** Measures JSON as it arrives. Parsing costs time and memory by the value, and so cannot be what finds the limit. */
export class JsonGauge {
  /** The elements and members so far. An empty array or object counts as holding one. */
  values = 0;
  deepest = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;

  read(chunk: Uint8Array): void {
    for (let i = 0; i < chunk.length; i++) {
      const byte = chunk[i];
      if (this.escaped) this.escaped = false;
      else if (byte === QUOTE) this.inString = !this.inString;
      else if (this.inString) this.escaped = byte === BACKSLASH;
      else if (byte === COMMA) this.values++;
      else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) this.depth--;
      else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        this.values++;
        this.deepest = Math.max(this.deepest, ++this.depth);
      }
    }
  }
}
