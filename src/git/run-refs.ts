import { workRef } from '../model/paths.ts';
import type { Work } from '../model/work.ts';
import { readSettings } from './git-dir.ts';
import { moveRef } from './publish.ts';
import type { Repository } from './repository.ts';
import type { Store } from './store.ts';

interface Memos {
  recall<Value>(key: string): Value | undefined;
  remember(key: string, value: unknown): void;
}

const PARTIAL_CLONE = /^(extensions\.partialclone|remote\..+\.promisor)$/;

/** What a run keeps in the user's repository beside its branch, under `refs/greenlit/<run>/`. */
export class RunRefs {
  readonly #repository: Repository;
  readonly #run: string;
  readonly #prefix: string;
  readonly #bases: string;

  constructor(repository: Repository, run: string) {
    this.#repository = repository;
    this.#run = run;
    this.#prefix = `refs/greenlit/${run}/`;
    this.#bases = `${this.#prefix}_base/`;
  }

  /** The store only borrows a commit of the user's, so it must be whole and must outlast an amend and a `git gc`. */
  async buildOn(commit: string): Promise<void> {
    await Promise.all([moveRef(this.#repository, this.#bases + commit, commit), this.#fetchMissing(commit)]);
  }

  /** Puts unlanded work under a ref, which is returned. The ref stays with the work when tasks are renumbered. */
  async shelve(store: Store, memos: Memos, task: string, { attempt, change }: Work): Promise<string | undefined> {
    if (change.head === change.base) return undefined;
    const plain = workRef(this.#run, task);
    const ref =
      memos.recall<string | null>(`shelf/${attempt}`) ??
      ((await this.#repository.tip(plain)) ? `${plain}-${attempt}` : plain);
    memos.remember(`shelf/${attempt}`, ref);
    await store.publish(ref, change.head);
    return ref;
  }

  async unshelve(memos: Memos, { attempt }: Work): Promise<void> {
    const ref = memos.recall<string | null>(`shelf/${attempt}`);
    if (!ref) return;
    await this.#delete([ref]);
    memos.remember(`shelf/${attempt}`, null);
  }

  async shelved(): Promise<string[]> {
    return (await this.#repository.refs(this.#prefix)).filter((ref) => !ref.startsWith(this.#bases));
  }

  async deleteAll(): Promise<void> {
    await this.#delete(await this.#repository.refs(this.#prefix));
  }

  async #delete(refs: string[]): Promise<void> {
    const input = refs.map((ref) => `delete ${ref}\n`).join('');
    await this.#repository.git(['update-ref', '--no-deref', '--stdin'], { input });
  }

  async #fetchMissing(commit: string): Promise<void> {
    const { git, emptyTree } = this.#repository;
    if (!(await readSettings(this.#repository)).some(([key]) => PARTIAL_CLONE.test(key))) return;
    const { text } = await git(['rev-list', '--objects', '--quiet', '--no-walk', '--missing=print', commit]);
    // For a diff, git fetches all that it lacks in one request.
    if (text) await git(['diff-tree', '-r', '--shortstat', '--no-textconv', emptyTree, commit]);
  }
}
