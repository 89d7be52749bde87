import { checkPlanes } from '../../gates/claims.ts';
import type { Assumption, Claim, ExplorerReport } from '../../model/drafting.ts';
import { permits } from '../../model/research.ts';
import { AREAS, EXPLORER_REPORT, explorerPrompt } from '../../roles/explorer.ts';
import { RESEARCHER_REPORT, researcherPrompt } from '../../roles/researcher.ts';
import { handOff } from '../hand-off.ts';
import { consult, type PlanningContext, reasonOf } from './consult.ts';

/** What the planner starts from. */
export interface Findings {
  facts: Claim[];
  assumptions: Assumption[];
  /** The files that the explorers cited, the most cited first. */
  files: string[];
}

export async function investigate(context: PlanningContext, emptyTree: string): Promise<Findings> {
  const reports = await explore(context);
  const questions = [...new Set(reports.flatMap((report) => report.questions))];
  const all = [...reports.flatMap((report) => report.claims), ...(await research(context, questions, emptyTree))];
  const claims = [...new Map(all.map((claim) => [`${claim.plane} ${claim.text}`, claim])).values()];
  const inCode = claims.filter(({ plane }) => plane === 'A');
  const { files } = await checkPlanes(inCode, { A: await context.store.files(context.commit) });
  const citations = (path: string): number => files.filter((file) => file === path).length;
  return {
    facts: claims.filter(({ plane }) => plane !== 'C'),
    assumptions: claims.filter(({ plane }) => plane === 'C').map((claim, at) => ({ ...claim, id: `A${at + 1}` })),
    files: [...new Set(files)].sort((a, b) => citations(b) - citations(a)),
  };
}

/** An explorer that fails is left out: the planner can read the code too. */
async function explore(context: PlanningContext): Promise<ExplorerReport[]> {
  const { config, store, commit, background, goal, ledger } = context;
  if (config.roles.explorer === 'none') return [];
  const files = await store.files(commit);
  const words = new Set(goal.split(/[\s`'"(),;]+/).map((word) => word.replace(/[.:]$/, '')));
  const given = await handOff(context, { commit, paths: files.paths.filter((path) => words.has(path)) }, 'all');
  // Each is left to finish, so that one's pause does not waste what the others have cost.
  const sittings = await Promise.allSettled(
    (Object.keys(AREAS) as (keyof typeof AREAS)[]).map((area) =>
      consult(context, {
        role: 'explorer',
        prompt: explorerPrompt(background, goal, given, area),
        format: EXPLORER_REPORT,
        faultsOf: async ({ claims }) => (await checkPlanes(claims, { A: files })).faults,
      }),
    ),
  );
  return sittings.flatMap((sitting) => {
    if (sitting.status === 'rejected') throw sitting.reason;
    if ('report' in sitting.value) return sitting.value.report;
    ledger.note({
      type: 'notice',
      message: `Planning goes on without one explorer. ${reasonOf('explorer', sitting.value)}`,
    });
    return [];
  });
}

/** A question with no answer from an allowed source comes back as an assumption. */
async function research(context: PlanningContext, questions: string[], emptyTree: string): Promise<Claim[]> {
  const { config, store, background, goal, policy, ledger } = context;
  const unanswered = (question: string): Claim => ({
    text: question,
    plane: 'C',
    evidence: 'No outside source answered this.',
  });
  const without = (reason: string): Claim[] => {
    ledger.note({ type: 'notice', message: `Outside questions become assumptions. ${reason}` });
    return questions.map(unanswered);
  };
  if (questions.length === 0) return [];
  if (policy.allow.length === 0) return without('Neither greenlit.yaml nor MCP_POLICY.md allows a source.');
  if (config.roles.researcher === 'none') return without('The researcher is set to none.');

  const B = (address: string): string | undefined => (permits(policy, address) ? undefined : 'which is not allowed');
  const result = await consult(context, {
    role: 'researcher',
    // It can reach the outside, so its folder holds none of the code.
    commit: await store.commitTree(emptyTree, context.commit),
    research: policy,
    prompt: researcherPrompt(background, goal, policy, questions),
    format: RESEARCHER_REPORT,
    faultsOf: async ({ answers }) => [
      ...answers
        .filter(({ question }) => !questions[question - 1])
        .map(({ question }) => `There is no question ${question}.`),
      ...(await checkPlanes(answers, { B })).faults,
    ],
  });
  if (!('report' in result)) return without(reasonOf('researcher', result));
  return questions.flatMap((question, at) => {
    const answers = result.report.answers.filter((answer) => answer.question === at + 1);
    if (answers.length === 0) return unanswered(question);
    return answers.map(({ text, plane, evidence }) => ({ text: `${question} ${text}`, plane, evidence }));
  });
}
