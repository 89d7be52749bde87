const TEST_ATTRIBUTE = /#\[(?:cfg\(test\)|(?:\w+::)?test\b[^\]]*)\]/y;
/** Comments and literals come first, so that a brace or an attribute inside one is passed over. */
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|\br(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|#\[|[{};]/g;

/** Rust keeps unit tests in the file that they test. This parts the top-level test items from the rest. */
export function splitRustTests(source: string): { code: string; tests: string } {
  const parts = { code: '', tests: '' };
  let depth = 0;
  let itemStart = 0;
  let isTest = false;
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token === '#[' && depth === 0) {
      TEST_ATTRIBUTE.lastIndex = index;
      isTest ||= TEST_ATTRIBUTE.test(source);
    }
    depth += Number(token === '{') - Number(token === '}');
    // In `use a::{b};` the item goes on after its brace.
    if (depth > 0 || !(token === ';' || (token === '}' && source[index + 1] !== ';'))) continue;
    parts[isTest ? 'tests' : 'code'] += source.slice(itemStart, index + 1);
    itemStart = index + 1;
    isTest = false;
  }
  parts.code += source.slice(itemStart);
  return parts;
}
