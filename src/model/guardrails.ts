export const GUARDRAILS_FILE = 'GUARDRAILS.md';

/** Paths are as people write them: a file, a folder or a glob. An empty `within` is the whole repository. */
export type Prohibition = { within: string[]; except: string[] } & (
  { paths: string[]; changes: ('added' | 'modified' | 'deleted')[] } | { patterns: string[] }
);

export interface Guardrail {
  line: number;
  text: string;
  /** What the engine itself refuses. A rule with none is left to the reviewers. */
  prohibitions: Prohibition[];
}

export interface Guardrails {
  rules: Guardrail[];
  /** The file's text, but for the parts in `scoped`. */
  general: string;
  /** Parts that say which paths they are about. */
  scoped: { paths: string[]; text: string }[];
}
