import { addressesIn, checkPlanes } from '../../gates/claims.ts';
import { faultsOfDraft } from '../../gates/drafted-plan.ts';
import type { Assumption, DraftedPlan } from '../../model/drafting.ts';
import type { Answer } from '../../model/work.ts';
import { renderPlan, withRisk } from '../../plans/writing/render.ts';
import { digest } from '../../process/digest.ts';
import { DRAFT_REPORT, planWriterPrompt } from '../../roles/plan-writer.ts';
import { handOff } from '../hand-off.ts';
import type { SittingResult } from '../sitting.ts';
import { consult, type PlanningContext, reasonOf } from './consult.ts';
import type { Findings } from './investigate.ts';

/** The user, where there is one to ask. No answer leaves the matter for later. */
export interface Person {
  settle(assumption: string, tasks: string[]): Promise<string | undefined>;
  /** Yes, no, or what to change. */
  approve(plan: string): Promise<string | undefined>;
}

export interface Drafted {
  text: string;
  draft: DraftedPlan;
  approved: boolean;
}

const MAX_DRAFTS = 6;
const YES = /^(?:y|yes|ok|okay)\W*$/i;
const NO = /^no?\W*$/i;

export const openAssumptions = ({ assumptions }: DraftedPlan): DraftedPlan['assumptions'] =>
  assumptions.filter(({ plane, tasks }) => plane === 'C' && tasks.length > 0);

/** The planner drafts again for as long as the user's answers change something. */
export async function draftPlan(
  context: PlanningContext,
  findings: Findings,
  person?: Person,
): Promise<Drafted | { failed: string }> {
  const { goal, ledger, signal } = context;
  const research = findings.facts.filter(({ plane }) => plane === 'B');
  const answers: Answer[] = [];
  const passedOver = new Set<string>();
  let earlier: DraftedPlan | undefined;
  /** What changes the plan is remembered, so that the same command carries on without asking again. */
  async function ask(
    about: unknown,
    put: () => Promise<string | undefined> | undefined,
    keep: (answer: string) => boolean,
  ): Promise<string | undefined> {
    const key = `answer/${digest(about)}`;
    const answer = ledger.recall<string>(key) ?? (await put());
    signal.throwIfAborted();
    if (answer !== undefined && keep(answer)) ledger.remember(key, answer);
    return answer;
  }

  for (let nth = 1; nth <= MAX_DRAFTS; nth++) {
    const owed = earlier?.assumptions.filter(({ plane }) => plane === 'C') ?? findings.assumptions;
    const result = await askPlanner(context, findings, { owed, answers, earlier });
    if (!('report' in result)) return { failed: reasonOf('planner', result) };
    const draft = (earlier = result.report);

    let stands = true;
    for (const assumption of openAssumptions(draft).filter(({ text }) => !passedOver.has(text))) {
      const { text: question, tasks } = assumption;
      const answered = answers.some((each) => each.question === question);
      const answer = answered
        ? undefined
        : await ask(
            question,
            () => person?.settle(withRisk(assumption), tasks),
            () => true,
          );
      if (answer !== undefined) answers.push({ question, answer });
      else if (!answered) passedOver.add(question);
      // "Yes" to a question, unlike to a statement, tells the planner something new.
      if (answer !== undefined && (!YES.test(answer) || question.endsWith('?'))) stands = false;
    }
    draft.assumptions = draft.assumptions.filter(({ text }) => !answers.some(({ question }) => question === text));
    if (!stands) continue;

    const text = renderPlan({ goal, draft, research, answers });
    const verdict = await ask(
      [nth, text],
      () => person?.approve(text),
      (answer) => !YES.test(answer) && !NO.test(answer),
    );
    if (verdict === undefined || YES.test(verdict)) return { text, draft, approved: verdict !== undefined };
    if (NO.test(verdict)) return { failed: 'You turned the plan down, so no file was written.' };
    answers.push({ question: 'What should change in the plan?', answer: verdict });
  }
  return { failed: `The plan was not settled in ${MAX_DRAFTS} drafts. Put what you have decided into the goal.` };
}

async function askPlanner(
  context: PlanningContext,
  { facts, files: cited }: Findings,
  { owed, answers, earlier }: { owed: Assumption[]; answers: Answer[]; earlier: DraftedPlan | undefined },
): Promise<SittingResult<DraftedPlan>> {
  const { store, commit, background, goal } = context;
  const files = await store.files(commit);
  const researched = facts.flatMap(({ plane, evidence }) => (plane === 'B' ? addressesIn(evidence) : []));
  const B = (address: string): string | undefined =>
    researched.includes(address) ? undefined : 'which is not among the facts that you were given';
  const given = await handOff(context, { commit, paths: cited }, 'all');
  return consult(context, {
    role: 'planner',
    prompt: planWriterPrompt({ background, goal, handOff: given, facts, assumptions: owed, answers, earlier }),
    format: DRAFT_REPORT,
    faultsOf: async (draft) => [
      ...(await checkPlanes(draft.assumptions, { A: files, B })).faults,
      ...faultsOfDraft(draft, { paths: files.paths, guardrails: background.guardrails.rules, owed }),
    ],
  });
}
