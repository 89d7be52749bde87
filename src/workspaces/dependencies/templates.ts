import { randomUUID } from 'node:crypto';
import {
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { remove } from '../remove.ts';
import { fingerprint } from './fingerprint.ts';

const KEPT_TEMPLATES = 4;

interface Template {
  paths: string[];
  /** The install also ran scripts of the project's that make files outside `paths`. */
  generates: boolean;
}

/** Copies of installed dependencies, taken before any agent or test ran, by set-up key. */
export class Templates {
  readonly #folder: string;
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** While a key has no template its set-ups take turns, so that the first installs and the others copy. */
  async inTurn<T>(key: string, setUp: () => Promise<T>): Promise<T> {
    while (!existsSync(this.#record(key)) && this.#turns.has(key)) await this.#turns.get(key);
    const result = setUp();
    const over = (): boolean => this.#turns.delete(key);
    this.#turns.set(key, result.then(over, over));
    return result;
  }

  /** Undefined when there is no sound template. */
  async restore(key: string, root: string): Promise<Template | undefined> {
    if (!existsSync(this.#record(key))) return undefined;
    const folder = join(this.#folder, key);
    const template = JSON.parse(readFileSync(this.#record(key), 'utf8')) as Template & { fingerprint: string };
    utimesSync(folder, new Date(), new Date());
    // Compared after the copy, since another run or a cache cleaner may remove files during it.
    const isSound = await copyPaths(template.paths, folder, root)
      .then(async () => (await fingerprint(folder, template.paths)) === template.fingerprint)
      .catch(() => false);
    if (isSound) return template;
    await Promise.all([folder, ...template.paths.map((path) => join(root, path))].map(remove));
    return undefined;
  }

  async save(key: string, root: string, template: Template): Promise<void> {
    const folder = join(this.#folder, key);
    const draft = join(this.#folder, randomUUID());
    mkdirSync(draft, { recursive: true });
    try {
      await copyPaths(template.paths, root, draft);
      writeFileSync(
        join(draft, 'template.json'),
        JSON.stringify({ ...template, fingerprint: await fingerprint(draft, template.paths) }),
      );
      renameSync(draft, folder);
      await this.#prune();
    } catch {
      // A template only saves time. Another run may have made it first, or the disk may have no room for it.
      await remove(draft);
    }
  }

  #record(key: string): string {
    return join(this.#folder, key, 'template.json');
  }

  async #prune(): Promise<void> {
    const folders = readdirSync(this.#folder).map((name) => join(this.#folder, name));
    folders.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    await Promise.all(folders.slice(KEPT_TEMPLATES).map(remove));
  }
}

async function copyPaths(paths: string[], from: string, to: string): Promise<void> {
  const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
  for (const path of paths) await cp(join(from, path), join(to, path), options);
}
