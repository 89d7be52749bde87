import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { SUBMODULE_MODE } from '../git/changed-files.ts';
import { bindGit, type Git } from '../git/run-git.ts';
import { remove } from './remove.ts';
import { EXCLUDE_TOOL_FOLDERS, isCargoOutput, isToolOutput } from './tool-folders.ts';

// A file's name need not be UTF-8. Between git and the file system it is held with one character for each byte.
const toRaw = (path: string): string => Buffer.from(path).toString('latin1');
const fromRaw = (raw: string): string => Buffer.from(raw, 'latin1').toString();

/** `a/b/c` gives `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) folders.push(path.slice(0, end));
  return folders;
}

/** A folder seen through the engine's git dir and an index of its own. The `.git` in the folder plays no part. */
export class WorkTree {
  readonly path: string;
  readonly index: string;
  readonly git: Git;
  readonly #keepsCargoOutput: boolean;

  constructor(path: string, index: string, env: Record<string, string>, keepsCargoOutput = true) {
    this.#keepsCargoOutput = keepsCargoOutput;
    this.path = path;
    this.index = index;
    this.git = bindGit({ cwd: path, env: { ...env, GIT_WORK_TREE: path, GIT_INDEX_FILE: index } });
  }

  /** Makes the files exactly `commit`, with no `.git`, but for the untracked paths in `keep` and Cargo's output. */
  async checkout(commit: string, keep: string[]): Promise<void> {
    try {
      await this.#update(commit, keep);
    } catch {
      // Whatever state the folder was left in, an empty one works. If the fault lies elsewhere, it is thrown again.
      await Promise.all([remove(this.path), remove(this.index)]);
      await this.#update(commit, []);
    }
  }

  /** The outermost untracked paths, ignored or not, that hold nothing of `keep`. */
  async untracked(keep: string[]): Promise<string[]> {
    return this.#around(await this.#list('--others', '--directory'), keep).map(fromRaw);
  }

  /** What was edited, deleted or added since the checkout, ignored files too. */
  async differences(): Promise<string[]> {
    return [...new Set(await this.#list('--modified', '--others', '--directory'))].map((raw) =>
      fromRaw(raw).replace(/\/$/, ''),
    );
  }

  /** The commit that each submodule is pinned to, by path. */
  async submodules(): Promise<Map<string, string>> {
    const entries = (await this.#list('--stage')).filter((entry) => entry.startsWith(SUBMODULE_MODE));
    return new Map(entries.map((entry) => [fromRaw(stagedPath(entry)), entry.split(' ')[1] ?? '']));
  }

  /** The tree of the files as they are. Of those that `parent` lacks, ignored ones and those in `omit` are left out. */
  async writeTree(parent: string, omit: string[]): Promise<string> {
    this.#unlockIndex();
    await this.git(['read-tree', '--reset', '-i', parent]);
    await this.#stageTracked();
    const added = await this.#newFiles(omit);
    await this.#stage(added, '--add', '--replace');
    return (await this.git(['write-tree'])).text;
  }

  async #update(commit: string, keep: string[]): Promise<void> {
    if (!lstatSync(this.path, { throwIfNoEntry: false })?.isDirectory()) await remove(this.path);
    mkdirSync(this.path, { recursive: true });
    this.#unlockIndex();
    // Strays go first: a `.gitattributes` among them would change what the checkout writes.
    const tracked = await this.#sweep(keep);
    await this.git(['read-tree', '--reset', '-u', commit]);
    // git leaves the files of a submodule that the new commit no longer has.
    if (tracked.some((entry) => entry.startsWith(SUBMODULE_MODE))) await this.#sweep(keep);
  }

  /** Removes all that the index does not hold, and returns the index's entries. */
  async #sweep(keep: string[]): Promise<string[]> {
    const entries = await this.#list('-t', '--stage', '--others', '--directory');
    const tagged = (tag: string): string[] =>
      entries.filter((entry) => entry[0] === tag).map((entry) => entry.slice(2));
    const strays = this.#around(tagged('?'), keep).filter(
      (raw) => !(this.#keepsCargoOutput && isCargoOutput(this.path, fromRaw(raw))),
    );
    await Promise.all(strays.map((raw) => remove(this.#resolve(raw))));

    // git tracks no folder's permissions, and never lists a `.git`.
    const tracked = tagged('H');
    const parents = new Set(tracked.map(stagedPath).map((raw) => raw.slice(0, raw.lastIndexOf('/') + 1)));
    for (const folder of new Set(['', ...[...parents].flatMap(foldersAbove)])) {
      const stats = existsSync(this.#resolve(folder)) ? lstatSync(this.#resolve(folder)) : undefined;
      if (!stats?.isDirectory()) continue;
      if ((stats.mode & 0o700) !== 0o700) {
        chmodSync(this.#resolve(folder), 0o755);
        return this.#sweep(keep);
      }
      const gitDir = this.#resolve(`${folder}/.git`);
      if (lstatSync(gitDir, { throwIfNoEntry: false })) await remove(gitDir);
    }
    return tracked;
  }

  // `git add --update` would run `git status` in a submodule, under whatever config an agent has put there.
  async #stageTracked(): Promise<void> {
    const { bytes } = await this.git(['diff-files', '-z', '--raw', '--no-renames', '--ignore-submodules=dirty']);
    const [gone, edited]: [string[], string[]] = [[], []];
    for (const [, before, after, raw = ''] of bytes.toString('latin1').matchAll(/:(\d+) (\d+) [^\0]+\0([^\0]+)\0/g)) {
      // A commit made inside a nested repository exists nowhere else, so nothing may point to it.
      if (before === SUBMODULE_MODE && after === SUBMODULE_MODE) continue;
      (Number(after) === 0 || after === SUBMODULE_MODE ? gone : edited).push(raw);
    }
    await this.#stage(gone, '--force-remove');
    await this.#stage(edited, '--remove');
  }

  async #stage(paths: string[], ...options: string[]): Promise<void> {
    const input = Buffer.from(paths.map((raw) => `${raw}\0`).join(''), 'latin1');
    if (paths.length > 0) await this.git(['update-index', ...options, '-z', '--stdin'], { input });
  }

  async #newFiles(omit: string[]): Promise<string[]> {
    const listed = await this.#list('--others', '--exclude-standard', ...EXCLUDE_TOOL_FOLDERS);
    const omitted = new Set(omit.map(toRaw));
    for (const folder of new Set(listed.flatMap(foldersAbove))) {
      if (isToolOutput(this.path, fromRaw(folder))) omitted.add(folder);
    }
    const wanted = listed.filter((raw) => ![raw, ...foldersAbove(raw)].some((part) => omitted.has(part)));
    // Only a nested repository is listed as a folder. Without its `.git`, its files are files like any other.
    const nested = wanted.filter((raw) => raw.endsWith('/'));
    await Promise.all(nested.map((raw) => remove(this.#resolve(`${raw}.git`))));
    return nested.length > 0 ? this.#newFiles(omit) : wanted;
  }

  #around(untracked: string[], keep: string[]): string[] {
    const kept = new Set(keep.map(toRaw));
    const holders = new Set([...kept].flatMap(foldersAbove));
    const visit = (raw: string): string[] => {
      if (kept.has(raw)) return [];
      if (!holders.has(raw) || !lstatSync(this.#resolve(raw)).isDirectory()) return [raw];
      return readdirSync(this.#resolve(raw), 'latin1').flatMap((name) => visit(`${raw}/${name}`));
    };
    return untracked.flatMap((raw) => visit(raw.replace(/\/$/, '')));
  }

  async #list(...options: string[]): Promise<string[]> {
    return (await this.git(['ls-files', '-z', ...options])).bytes.toString('latin1').split('\0').slice(0, -1);
  }

  #resolve(raw: string): Buffer {
    return Buffer.from(`${toRaw(this.path)}/${raw}`, 'latin1');
  }

  // The lease makes us the index's only user, so a lock can only be a killed run's.
  #unlockIndex(): void {
    mkdirSync(dirname(this.index), { recursive: true });
    rmSync(`${this.index}.lock`, { force: true });
  }
}

function stagedPath(entry: string): string {
  return entry.slice(entry.indexOf('\t') + 1);
}
