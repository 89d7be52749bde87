import { type JsonObject, parseObject } from '../reader.ts';

/** An object that grows past this is output of some other kind, and is dropped. */
const MAX_OBJECT_CHARS = 4 * 1024 * 1024;
const TOKEN = /\s+|"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]:,]|-?\d[\d.eE+-]*|true|false|null/y;
const BEFORE_A_VALUE = new Set([':', '[', ',']);

/**
 * Finds the last complete JSON object in text that arrives line by line, holding only the object in progress.
 * It follows JSON's tokens and does not just count braces, so a stray brace or quote in prose hides nothing.
 */
export class LastObject {
  value: JsonObject | undefined;
  #text = '';
  #depth = 0;
  #previous = '';

  read(line: string): void {
    let at = 0;
    let retryFrom = 0;
    while (at < line.length) {
      if (this.#depth === 0) at = line.indexOf('{', at);
      if (at < 0) return;
      TOKEN.lastIndex = at;
      const token = TOKEN.exec(line.length - at > MAX_OBJECT_CHARS ? line.slice(0, at + MAX_OBJECT_CHARS) : line)?.[0];
      if (token === undefined || this.#text.length > MAX_OBJECT_CHARS) {
        // What passed for the last string may have swallowed the start of a real object.
        this.#depth = 0;
        this.#text = '';
        at = retryFrom;
        continue;
      }
      retryFrom = at + 1;
      at += token.length;
      this.#take(token);
    }
    if (this.#depth > 0) this.#text += '\n';
  }

  #take(token: string): void {
    if (token === '{' && (this.#depth === 0 || !BEFORE_A_VALUE.has(this.#previous))) {
      this.#depth = 0;
      this.#text = '';
    }
    this.#text += token;
    if (token.trim()) this.#previous = token;
    if (token === '{') this.#depth++;
    if (token === '}' && --this.#depth === 0) {
      this.value = parseObject(this.#text) ?? this.value;
      this.#text = '';
    }
  }
}
