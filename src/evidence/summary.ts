import type { Facts } from './facts.ts';

/** Text from elsewhere, as a code block that nothing in it can end. */
export const indented = (text: string): string => text.trim().replace(/^/gm, '    ');

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

const section = (title: string, items: string[]): string[] =>
  items.length > 0 ? [`## ${title}`, items.map((item) => `- ${oneLine(item)}`).join('\n')] : [];

/** The text of `evidence.md`. */
export function renderSummary(facts: Facts, overall: string, gaps: string[]): string {
  const { id, provenance, judged, builder, gates, changedFiles } = facts;
  const { commit, tree, tasks, run, runs } = provenance;
  const blocks = [
    `# Evidence for ${id}: ${overall}`,
    ...section('Subject', [
      `Task ${tasks.join(', ')} of the run ${run}: ${judged.spec.title}`,
      `Commit: ${commit ?? 'the one that adds this folder, tested again with the folder in it before it landed'}`,
      `Tree, without this folder: ${tree}`,
    ]),
    ...section(
      judged.by ? `Criteria, as the ${judged.by} judged them` : 'Criteria',
      judged.criteria.map(
        (each) => `${each.id} ${each.status}: ${each.text}${each.evidence ? ` (${each.evidence})` : ''}`,
      ),
    ),
    ...section(
      'Gates',
      gates.map(({ name, result }) => `${name}: ${result}`),
    ),
    ...section(
      'Commands that the engine ran',
      runs.map(
        ({ name, command, exit_code, path }) => `${name}: \`${command}\`, exit code ${exit_code ?? 'none'}, in ${path}`,
      ),
    ),
    ...section('Changed files', changedFiles),
    ...section('Known gaps', gaps),
    ...(builder ? ["## The builder's account, which proves nothing", indented(builder.summary)] : []),
  ];
  return `${blocks.join('\n\n')}\n`;
}
