import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { replaceFile } from '../git/replace-file.ts';
import { digest } from '../process/digest.ts';
import { findProgram } from '../process/find-program.ts';
import { RELEASES } from './releases.ts';

/** Names the folder in which a guard leaves an empty file, named for the command that it refused. */
export const REFUSALS_VARIABLE = 'GREENLIT_REFUSALS';

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const label = (program: string, words: string): string => `${program} ${words}`.trim();
const LABELS = new Set(
  Object.entries({ ...RELEASES, git: ['push'] }).flatMap(([name, all]) => all.map((words) => label(name, words))),
);

const REFUSE = `refuse() {
  [ -z "$${REFUSALS_VARIABLE}" ] || true 2>/dev/null >"$${REFUSALS_VARIABLE}/$1"
  echo "greenlit: $1 is refused. A run never pushes, publishes or deploys." >&2
  exit 1
}`;

/** Looks for the words at the start, past any options. The word after an option may be its value. */
function releaseCheck(program: string): string {
  const cases = RELEASES[program]!.map((words) => `${quoted(`${words} `)}*) refuse ${quoted(label(program, words))};;`);
  return `check() {
  for word do case $word in --dry-run|--dry-run=client|--help|-h|--version) return;; esac; done
  option=
  while :; do
    case "$1 $2 $3 " in ${cases.join(' ')} esac
    [ $# -gt 0 ] || return
    case $1 in -*=*|+*) option=;; -*) option=1;; *) [ -n "$option" ] || return; option=;; esac
    shift
  done
}`;
}

/** A suite may push between repositories of its own: from none of `ours`, and to a path or loopback that is not ours. */
function pushCheck(ours: string[]): string {
  return `ours() { case $(cd "$1" 2>/dev/null && pwd -P)/ in ${ours.map((path) => `${quoted(`${path}/`)}*`).join('|')}) refuse 'git push';; esac; }
check() {
  from=.
  while :; do
    case $1 in
      push) break;;
      -C) case $2 in /*) from=$2;; *) from=$from/$2;; esac; shift;;
      -c|--git-dir|--work-tree|--namespace) shift;;
      -*) ;;
      *) return;;
    esac
    [ $# -gt 0 ] || return
    shift
  done
  shift
  (
    cd "$from" 2>/dev/null || exit 0
    case $("$real" config --local --get-regexp '^url\\.greenlit' 2>/dev/null) in ?*) refuse 'git push';; esac
    ours "$("$real" rev-parse --git-common-dir 2>/dev/null)/."
    to=
    for word do case $word in -*) ;; *) to=$word; break;; esac; done
    for remote in \${to:+"$to"} $([ -n "$to" ] || "$real" remote 2>/dev/null); do
      url=$("$real" remote get-url --push "$remote" 2>/dev/null) || url=$remote
      case $url in
        file://*|/*|.*) ours "\${url#file://}";;
        *://localhost[:/]*|*://127.0.0.1[:/]*|*@localhost[:/]*|*@127.0.0.1[:/]*) ;;
        *:*) refuse 'git push';;
      esac
    done
  ) || exit 1
}`;
}

/** Small scripts that stand first on an agent's PATH, one for each installed program that can release something. */
export class Guards {
  readonly #folder: string;
  readonly #ours: string[];

  constructor(folder: string, ours: string[]) {
    this.#folder = folder;
    this.#ours = ours;
  }

  /** Gives `use` the variables that put the guards in place, and then names the commands that they refused. */
  async around<T>(
    searchPath: string,
    use: (env: Record<string, string>) => Promise<T>,
    onRefusal: (command: string) => void,
  ): Promise<T> {
    const PATH = `${this.#write(searchPath)}${delimiter}${searchPath}`;
    const refusals = mkdtempSync(join(tmpdir(), 'greenlit-refusals-'));
    try {
      return await use({ PATH, [REFUSALS_VARIABLE]: refusals });
    } finally {
      const names = existsSync(refusals) ? readdirSync(refusals) : [];
      rmSync(refusals, { recursive: true, force: true });
      for (const name of names) if (LABELS.has(name)) onRefusal(name);
    }
  }

  #write(searchPath: string): string {
    const scripts = ['git', ...Object.keys(RELEASES)].flatMap((program) => {
      const real = findProgram(program, undefined, searchPath);
      if (!real) return [];
      const check = program === 'git' ? pushCheck(this.#ours) : releaseCheck(program);
      return { program, text: `#!/bin/sh\nreal=${quoted(real)}\n${REFUSE}\n${check}\ncheck "$@"\nexec "$real" "$@"\n` };
    });
    const folder = join(this.#folder, digest(scripts));
    for (const { program, text } of scripts) {
      if (!existsSync(join(folder, program))) replaceFile(join(folder, program), text, 0o755);
    }
    return folder;
  }
}
