import { basename } from 'node:path';
import type { ThrownError } from './records.ts';

const MODULE_CODE =
  /^(ERR_)?MODULE_NOT_FOUND$|^ERR_(REQUIRE_ESM|UNKNOWN_(FILE_EXTENSION|BUILTIN_MODULE)|UNSUPPORTED_DIR_IMPORT|PACKAGE_|\w*TYPESCRIPT)/;
const MODULE_MESSAGE =
  /^(\w*Error: )?(Cannot find (module|package)|Failed to (load url|resolve import|parse source)|Transform failed|ReferenceError: )/;
const LOADER_FRAME = /node:internal\/(modules|vm)|node:vm|jest-runtime|module-(runner|evaluator)|vite-node/;
const MISSING_EXPORT = /is not a (function|constructor)|^Class extends value undefined/;

/** Whether a test failed because code or a name that it needs is not there. */
export function isJavaScriptLoadError({ name, code = '', message, stack = '' }: ThrownError, file: string): boolean {
  if (name === 'ReferenceError' || MODULE_CODE.test(code) || MODULE_MESSAGE.test(message)) return true;
  const thrower = /^\s+at .*/m.exec(stack)?.[0] ?? '';
  // JSON.parse throws a SyntaxError too, and `items.map is not a function` in the code under test is a plain bug.
  if (name === 'SyntaxError') return LOADER_FRAME.test(thrower) || /export named|Named export/.test(message);
  return name === 'TypeError' && MISSING_EXPORT.test(message) && thrower.includes(basename(file));
}
