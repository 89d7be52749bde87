import { join, relative } from 'node:path';
import type { Repository } from '../git/repository.ts';
import type { Store } from '../git/store.ts';
import { missingFrom } from '../git/trace-commits.ts';
import { BUNDLES, inBundle } from '../model/evidence.ts';
import { damageTo, type Files, readCommitted, readFolder, sealOf, SUMS } from './files.ts';
import { type Provenance, readProvenance } from './provenance.ts';
import { type Vouching, vouchingCommits } from './trailer.ts';

const EVERY_BRANCH = ['--branches', '--remotes', '--tags'];

/** A bundle to check: one in a folder, with the seal that a run recorded for it, or one in a commit. */
export type Subject = { folder: string; seal?: string | undefined } | Vouching;

export interface Audit {
  seal: string;
  problems: string[];
  /** Both are set when there is no problem. */
  provenance?: Provenance;
  commit?: string;
}

/** The newest commit that fits. What is checked out comes before any other branch. */
export async function findVouching(
  { git }: Repository,
  fits: (commit: Vouching) => boolean | Promise<boolean>,
): Promise<Vouching | undefined> {
  for (const tips of [['HEAD'], EVERY_BRANCH]) {
    for (const commit of await vouchingCommits(git, tips)) if (await fits(commit)) return commit;
  }
  return undefined;
}

/** Checks that the bundle is as the engine wrote it, and belongs to code that this repository has. It runs no command. */
export async function audit(repository: Repository, store: Store, subject: Subject): Promise<Audit> {
  const kept = 'folder' in subject;
  const files = kept
    ? readFolder(subject.folder)
    : await readCommitted(repository.git, subject.commit, pathOf(subject));
  const seal = sealOf(files);
  const refuse = (...problems: string[]): Audit => ({ seal, problems });
  const damage = differences(files, subject.seal ?? seal, kept ? subject.folder : `commit ${short(subject.commit)}`);
  if (damage.length > 0) return refuse(...damage);
  const rewrite = kept && (await rewriteOf(repository, subject.folder));
  if (rewrite) return refuse(rewrite);
  const provenance = readProvenance(files);
  if (!provenance) return refuse('evidence.json holds no record that this release of greenlit can read.');
  if (provenance.outcome === 'failed') return refuse('The task failed, so there is no proof. problems.md says why.');

  if (provenance.commit !== null) {
    const { commit } = provenance;
    const problems = kept
      ? await besideCommit(repository, store, provenance, commit)
      : [`${pathOf(subject)} was made for commit ${short(commit)}.`];
    return { seal, provenance, commit, problems };
  }
  const vouching = kept ? await findVouching(repository, (each) => each.seal === seal) : subject;
  if (!vouching) return refuse(`No commit here vouches for the bundle. Fetch greenlit/${provenance.run}.`);
  const problems = await insideCommit(repository, store, provenance, vouching);
  return { seal, provenance, commit: vouching.commit, problems };
}

const pathOf = ({ id }: Vouching): string => `${BUNDLES}/${id}`;
export const placeOf = (subject: Subject): string =>
  'folder' in subject ? subject.folder : `${short(subject.commit)}:${pathOf(subject)}`;
const short = (commit: string): string => commit.slice(0, 8);

function differences(files: Files, seal: string, place: string): string[] {
  const damage = damageTo(files);
  if (damage.length === 0 && sealOf(files) !== seal) damage.push('It was rewritten, and its hashes with it.');
  return damage.map((text) => `The bundle in ${place}: ${text}`);
}

/** An export that the user has committed is held to the version that they first committed. */
async function rewriteOf({ git, root }: Repository, folder: string): Promise<string | undefined> {
  const path = relative(root, folder);
  if (!inBundle(path)) return undefined;
  const last = [
    'log',
    '-1',
    '--no-show-signature',
    '--no-follow',
    '--no-renames',
    '--format=%H',
    '--name-status',
    '--',
    `${path}/${SUMS}`,
  ];
  const commit = /^(\w+)\s+M\t/.exec((await git(last)).text)?.[1];
  return commit && rewrites(commit, path);
}

const rewrites = (commit: string, path: string): string =>
  `Commit ${short(commit)} rewrites ${path}, which an earlier commit added.`;

async function besideCommit(
  repository: Repository,
  store: Store,
  { tree, run }: Provenance,
  commit: string,
): Promise<string[]> {
  const known = await repository.tip(commit);
  if (!known || (await missingFrom(repository.git, [commit], ['HEAD', ...EVERY_BRANCH])).size > 0) {
    return [`The bundle is for commit ${short(commit)}, which is on no branch here. Fetch greenlit/${run}.`];
  }
  return (await store.treeOf(commit)) === tree ? [] : [otherCode(commit)];
}

const otherCode = (commit: string): string => `The bundle was made for other code than commit ${short(commit)} holds.`;

async function insideCommit(
  repository: Repository,
  store: Store,
  { tree, run }: Provenance,
  vouching: Vouching,
): Promise<string[]> {
  const { git, root, emptyTree } = repository;
  const { commit, parent, seal } = vouching;
  const path = pathOf(vouching);
  if (parent && (await readCommitted(git, parent, path)).size > 0) {
    return [rewrites(commit, path)];
  }
  if ((await store.treeOf(await store.overlay(commit, emptyTree, [path]))) !== tree) return [otherCode(commit)];

  const branches = [`refs/heads/greenlit/${run}`, `refs/remotes/*/greenlit/${run}`];
  const { text } = await git(['for-each-ref', '--format=%(refname)', `--contains=${commit}`, ...branches]);
  const checkedOut = (await missingFrom(git, [commit], ['HEAD'])).size === 0;
  for (const tip of [commit, ...text.split('\n').filter(Boolean), ...(checkedOut ? ['HEAD'] : [])]) {
    const place = tip === commit ? `commit ${short(commit)}` : tip.replace(/^refs\/\w+\//, '');
    const problems = differences(await readCommitted(git, tip, path), seal, place);
    if (problems.length > 0) return problems;
  }
  return checkedOut ? differences(readFolder(join(root, path)), seal, 'your checkout') : [];
}
