import { posix } from 'node:path';
import { COMMAND_NAMES, MAKEFILES, parsePackage, rulesRunBy, scriptsRunBy } from './manifests.ts';

const CHECKS = Object.values(COMMAND_NAMES).flat();
/** These run at set-up, where they could edit a dependency. */
const INSTALL_SCRIPTS = ['install', 'prepare'];
const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc'];
const PYTHON_SETTING =
  /^(tool[.:])?(pytest|tox|testenv|coverage|mypy|pyright|ruff|flake8)\b|^tool\.(poe\.tasks|pdm\.scripts|hatch\.envs\..*scripts)|pytest11/;
/** What a test environment installs is a dependency like any other. */
const NOT_A_SETTING = /^testenv.*\.(deps|extras)$/;
const CARGO_SETTING =
  /(^|\.)(test|doctest|harness|autotests|default-members|required-features)$|^(workspace\.)?lints\.|^profile\.test\./;

const sorted = (entries: Iterable<[string, unknown]>): [string, unknown][] =>
  [...entries].sort(([a], [b]) => (a < b ? -1 : 1));

function packageSettings(text: string): string {
  const manifest = parsePackage(text);
  if (!manifest) return text;
  const keys = RUNNER_KEYS.filter((key) => key in manifest).map((key): [string, unknown] => [key, manifest[key]]);
  const hooks = INSTALL_SCRIPTS.flatMap((name) => [`pre${name}`, name, `post${name}`]);
  const settings = [...sorted(scriptsRunBy(manifest, [...CHECKS, ...hooks])), ...keys];
  const inOrder = (_: string, value: unknown): unknown =>
    value?.constructor === Object ? Object.fromEntries(sorted(Object.entries(value))) : value;
  return settings.map(([name, value]) => `${name}: ${JSON.stringify(value, inOrder)}`).join('\n');
}

/** The settings of a TOML or INI file whose dotted names match, without comments or layout. */
function sectionSettings(text: string, wanted: RegExp): string {
  const settings: string[] = [];
  let section = '';
  let keeping = false;
  for (const raw of text.split('\n')) {
    const line = raw.replace(/^\s*[#;].*|\s+#[^"']*$/, '').trim();
    const header = /^\[+\s*([\w"'][^,\]]*)\]+$/.exec(line)?.[1];
    const setting = /^([\w."'-]+)\s*[=:](?!=)\s*(.*)/.exec(line);
    if (header) section = `${header.trim()}.`;
    else if (setting) {
      const name = (section + setting[1]).replace(/["']/g, '');
      keeping = wanted.test(name) && !NOT_A_SETTING.test(name);
      if (keeping) settings.push(`${name} = ${setting[2]}`);
    } else if (keeping && line) settings.push(`${settings.pop()} ${line}`);
  }
  return settings.sort().join('\n');
}

/** The `test` key of a Vite config. When it is not an object written in place, any part of the file may decide it. */
function viteSettings(source: string): string {
  const text = source.replace(/^\s*\/\/.*/gm, '').replace(/\s+/g, ' ');
  const blocks: string[] = [];
  for (const key of text.matchAll(/[{,] ?["']?test["']? ?(: ?[^/ ]|[,}])/g)) {
    if (!key[0].endsWith('{')) return text;
    let end = key.index + key[0].length;
    for (let depth = 1; depth > 0 && end < text.length; end++)
      depth += Number(text[end] === '{') - Number(text[end] === '}');
    blocks.push(text.slice(key.index + 1, end).trim());
  }
  return blocks.join('\n');
}

/**
 * For a file that holds other things too, a canonical form of the part that decides how tests and checks run: empty
 * when it has none. Undefined for any other file.
 */
export function testSettings(path: string, text: string): string | undefined {
  const name = posix.basename(path);
  if (name === 'package.json') return packageSettings(text);
  if (['pyproject.toml', 'setup.cfg', 'tox.ini'].includes(name)) return sectionSettings(text, PYTHON_SETTING);
  if (name === 'Cargo.toml') return sectionSettings(text, CARGO_SETTING);
  if (MAKEFILES.includes(name))
    return sorted(rulesRunBy(text, CHECKS))
      .map(([, rule]) => rule)
      .join('');
  return /^vite\.config\.[cm]?[jt]s$/.test(name) ? viteSettings(text) : undefined;
}
