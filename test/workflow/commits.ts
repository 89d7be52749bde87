import { createHash } from 'node:crypto';

export const MARKERS = '<<<<<<<';

export const hash = (...parts) => createHash('sha1').update(JSON.stringify(parts)).digest('hex').slice(0, 12);

export const changedFiles = (a, b) => Object.keys({ ...a, ...b }).filter((file) => a[file] !== b[file]);

/** A model of git. A tree maps each file to its version, and a commit's id follows from its content. */
export class Commits {
  #all = new Map();
  root = this.make({}, undefined);

  make(tree, parent, label?) {
    const id = hash(Object.entries(tree).sort(), parent, label);
    this.#all.set(id, { tree, parent });
    return id;
  }

  tree = (id) => this.#all.get(id).tree;
  parent = (id) => this.#all.get(id).parent;
  contains = (id, ancestor) => id === ancestor || (id !== undefined && this.contains(this.parent(id), ancestor));
  same = (a, b) => changedFiles(this.tree(a), this.tree(b)).length === 0;
  edit = (id, files) => this.make({ ...this.tree(id), ...files }, id);

  /** A three-way merge, file by file. */
  apply(change, onto) {
    if (change.base === onto) return { commit: change.head, conflicts: [] };
    const [base, theirs, ours] = [change.base, change.head, onto].map(this.tree);
    const files = changedFiles(base, theirs).filter((file) => ours[file] !== theirs[file]);
    const conflicts = files.filter((file) => ours[file] !== base[file]);
    const merged = files.map((file) => [file, conflicts.includes(file) ? MARKERS : theirs[file]]);
    return { commit: files.length > 0 ? this.edit(onto, Object.fromEntries(merged)) : onto, conflicts };
  }
}
