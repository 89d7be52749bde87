import type { Plan } from '../../model/plan.ts';
import { forecast } from '../../plans/forecast.ts';
import { brief } from './phrases.ts';
import { expectations, leftToUser } from './reading.ts';

/** Mermaid reads quotes, Markdown, HTML, `%%` and `fa:` icons inside a label, so all punctuation but the plainest is coded. */
const asText = (text: string): string =>
  text.replace(/[^\p{L}\p{N}\p{M} ,./()→-]/gu, (character) => `#${character.codePointAt(0)};`);

const label = (lines: string[]): string => `"${lines.map(asText).join('<br>')}"`;

/** The longest chain is drawn thick, and an edge that only keeps plan order dotted. */
export function mermaid(plan: Plan): string[] {
  const expected = forecast(plan);
  const { units, longestChain } = expected;
  const titles = new Map(plan.tasks.map(({ id, title }) => [id, `${id} ${brief(title)}`]));
  const nodes = new Map(units.map(({ id }, at) => [id, `u${at + 1}`]));
  const links = new Map(longestChain.map((id, at) => [id, longestChain[at - 1]]));
  const mustPass = (commands: string[]): string[] => commands.map((line) => `must pass: ${line}`);
  const note = (node: string, heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${node}[${label([heading, ...lines])}]`] : [];
  const lines = [
    ...units.map(
      ({ id, members, commands }) =>
        `${nodes.get(id)}(${label([...members.map((member) => titles.get(member)!), ...mustPass(commands)])})`,
    ),
    ...units.flatMap(({ id, needs }) =>
      needs.map((need) => {
        const plainArrow = links.get(id) === need.id ? '==>' : '-->';
        return `${nodes.get(need.id)} ${need.queued ? '-.->' : plainArrow}|${label([need.reason])}| ${nodes.get(id)}`;
      }),
    ),
    ...note('validation', 'After each task', mustPass(plan.commands)),
    ...note('manual', 'Left to you', leftToUser(plan)),
    ...note('expect', 'What to expect', expectations(expected)),
  ];
  return ['flowchart TD', ...lines.map((line) => `  ${line}`)];
}
