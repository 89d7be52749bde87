import type { Guardrail, Prohibition } from '../../model/guardrails.ts';
import type { Line } from '../screen.ts';
import { brief, section } from './phrases.ts';

export function guardrailLines(rules: Guardrail[]): Line[] {
  const lines = ({ line, text, prohibitions }: Guardrail): Line[] => [
    `  Line ${line}: ${brief(text)}`,
    ...prohibitions.map((each) => `    Refused: ${brief(refused(each))}`),
  ];
  const enforced = rules.filter(({ prohibitions }) => prohibitions.length > 0);
  return [
    ...section('Guardrails that the engine enforces', enforced.flatMap(lines)),
    ...section('Guardrails left to the reviewers', rules.filter((rule) => !enforced.includes(rule)).flatMap(lines)),
  ];
}

function refused(prohibition: Prohibition): string {
  const { within, except } = prohibition;
  const what =
    'paths' in prohibition
      ? `${prohibition.paths.join(', ')} (${prohibition.changes.join(', ')})`
      : `new uses of ${prohibition.patterns.join(', ')}`;
  return [what, within.length > 0 && `in ${within.join(', ')}`, except.length > 0 && `outside ${except.join(', ')}`]
    .filter(Boolean)
    .join(' ');
}
