import type { Guardrail, Guardrails, Prohibition } from '../../model/guardrails.ts';
import { readStatements, type Statement } from '../statements.ts';
import { isPath, withNamesMarked } from './names.ts';
import { prohibitionsIn } from './prohibitions.ts';

/** A heading or lead-in that is only a place: "`src/api/`", "In `web/`:", "Rules for `*.sql` files". */
const PLACE = /^(?:(?:rules )?(?:in|under|for|inside|within) )?(?:§\d+(?:,? (?:and|or) |, )?)+(?: files| rules)?:?$/i;
const OPENING = /^(?:in|under|inside|within) (?:§\d+(?:,? (?:and|or) |, )?)+[,:] /i;
/** What stands under these is not a rule that always holds. */
const SET_ASIDE =
  /\b(?:examples?|exceptions?|unless|without|when|if|ask|approval|optional|deprecated|retired|obsolete|proposed|draft|suggestions?|preferences?|soft|during)\b|^(?:in|for) /i;
const LEAD_INS: [RegExp, string][] = [
  [
    /^(?:protected|read-?only|frozen|off[- ]limits|forbidden|immutable)(?: (?:files|paths|folders|directories|and|or|&))+$/i,
    'Never modify',
  ],
  [/^(?:forbidden|banned|prohibited) (?:patterns|apis|functions|calls)$/i, 'Never use'],
  [/^(?:don'ts|never do(?: this)?|things to never do)$/i, 'Never'],
];

export function readGuardrails(text = ''): Guardrails {
  const { statements, lines } = readStatements(text);
  const rules: Guardrail[] = [];
  const scoped: Guardrails['scoped'] = [];
  const general: (string | undefined)[] = [...lines];
  for (const statement of statements) {
    const { line, lastLine, under, leads } = statement;
    if (leads && statement.text.endsWith(':')) continue;
    const scope = under.flatMap((above) => placesIn(above.text, PLACE));
    const rule = ruleOf(statement, scope);
    // What stands under a rule may be its exceptions.
    const qualified =
      leads &&
      statements.some(
        (other) => other.under.at(-1)?.line === line && /\b(?:except|unless|ok|fine|allowed)/i.test(other.text),
      );
    rules.push(qualified ? { ...rule, prohibitions: [] } : rule);
    const paths = [...scope, ...placesIn(statement.text, OPENING)];
    // Any writer may stray onto what the engine refuses, so all of them hear of it.
    if (paths.length === 0 || rule.prohibitions.length > 0 || leads) continue;
    scoped.push({ paths, text: scope.length > 0 ? `In ${scope.join(', ')}: ${statement.text}` : statement.text });
    general.fill(undefined, line - 1, lastLine);
  }
  return {
    rules,
    scoped,
    general: general
      .filter((each) => each !== undefined)
      .join('\n')
      .trim(),
  };
}

function placesIn(text: string, pattern: RegExp): string[] {
  const { form, names } = withNamesMarked(text);
  const places = names.slice(0, pattern.exec(form)?.[0].match(/§/g)?.length ?? 0);
  return places.every(isPath) ? places : [];
}

function ruleOf({ line, text, under, cells }: Statement, scope: string[]): Guardrail {
  const words = cells?.map((cell) => cell.text).join('; ') ?? text;
  const context = under.map((above) => above.text).filter((above) => placesIn(above, PLACE).length === 0);
  const read = (rule: string): Prohibition[] => prohibitionsIn(rule, scope);
  if (context.some((above) => SET_ASIDE.test(above))) return { line, text: words, prohibitions: [] };
  const alone = read(words);
  const lead = context.at(-1)?.replace(/^\P{L}+|(?: (?:these|the following)(?: \w+)?)?[\s:.]*$/giu, '');
  if (alone.length > 0 || !lead) return { line, text: words, prohibitions: alone };
  // "Never modify:" with a list of paths below it.
  const whole = `${LEAD_INS.find(([pattern]) => pattern.test(lead))?.[1] ?? lead} ${words.replace(/^[^\p{L}`.*/]+/u, '')}`;
  const prohibitions = read(whole);
  return {
    line,
    text: prohibitions.length > 0 || /^(?:never|always|do not|don't)\b/i.test(whole) ? whole : words,
    prohibitions,
  };
}
