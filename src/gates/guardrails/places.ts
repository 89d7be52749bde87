import picomatch from 'picomatch';
import type { ChangedFile } from '../../git/store.ts';
import type { Guardrail, Prohibition } from '../../model/guardrails.ts';

/** Finds what the paths in a rule stand for, among a commit's files. */
export class Places {
  readonly #topLevel: Set<string>;
  readonly #matchers = new Map<string, (path: string) => boolean>();

  constructor(paths: readonly string[]) {
    this.#topLevel = new Set(paths.map((path) => path.split('/')[0]!));
  }

  holds(places: string[], path: string): boolean {
    return places.some((place) => this.#matcher(place)(path));
  }

  appliesTo({ within, except }: Prohibition, path: string): boolean {
    return (within.length === 0 || this.holds(within, path)) && !this.holds(except, path);
  }

  ruleAgainst(rules: Guardrail[], { path, status }: Pick<ChangedFile, 'path' | 'status'>): Guardrail | undefined {
    const forbids = (each: Prohibition): boolean =>
      'paths' in each && each.changes.includes(status) && this.holds(each.paths, path) && this.appliesTo(each, path);
    return rules.find(({ prohibitions }) => prohibitions.some(forbids));
  }

  /** `config/` is the folder at the root if there is one, and otherwise any folder of that name. */
  #matcher(place: string): (path: string) => boolean {
    if (!this.#matchers.has(place)) {
      const written = place.replaceAll('\\', '/');
      const clean = written.replace(/^\.?\/|\/$/g, '');
      const rooted = /^\.?\//.test(written) || this.#topLevel.has(clean.split('/')[0]!);
      const glob = rooted ? clean : `**/${clean}`;
      const matches = picomatch([glob, `${glob}/**/*`], { dot: true });
      // `.env*` is about secrets, and a sample of the file holds none.
      const spared = (path: string): boolean =>
        /^\.env.*\*$/.test(clean) && /\.(?:example|sample|template)$/.test(path);
      this.#matchers.set(place, (path) => matches(path) && !spared(path));
    }
    return this.#matchers.get(place)!;
  }
}
