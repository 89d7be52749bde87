import type { Prohibition } from '../../model/guardrails.ts';
import { isPath, withNamesMarked } from './names.ts';

const AND = '(?:,? (?:or|and|nor) |, | ?/ ?)';
const PLACE = '(?:the |any |an? )?§\\d+(?: (?:folders?|director(?:y|ies)|files?))?';
const PLACES = `${PLACE}(?:${AND}${PLACE})*`;
const IN = '(?:in|under|inside|within|from|to|anywhere in)';
const VERB =
  '(?:modify|edit|change|touch|alter|update|overwrite|rewrite|write(?: to)?|delete|remove|rename|move|add|create|commit|check in|use|call|import|leave|introduce|put)';
const NEVER =
  "(?:(?:you |agents? |we )?(?:never(?: ever)?|do not|don'?t|(?:must|should|may|shall) (?:not|never))|no (?:changes|edits|modifications) (?:to|in|under))";
const THINGS =
  '(?:(?:any |the )?(?<existing>existing )?(?:files?|anything|code|contents?|migrations) (?:in|under|inside|of) )?';
const OBJECT = `${THINGS}(?:(?<fresh>new )|(?:the )?(?<old>existing ))?(?<names>${PLACES})(?: (?:calls?|statements?|comments?|types?|imports?))?`;
const WHERE = `(?: ${IN} (?<within>${PLACES})| anywhere| in (?:the |this )?(?:repo|repository|codebase|code))?(?:,? \\(?(?:except|outside(?: of)?)(?: in| under| for)? (?<except>${PLACES})\\)?)?`;

/** Each must match a whole clause. A word that none expects may be a condition, which only a reviewer can judge. */
const FORMS = [
  `${NEVER}(?: (?<verbs>${VERB}(?:${AND}${VERB})*))? ${OBJECT}${WHERE}`,
  `(?<bans>no|no use of) ${OBJECT}(?: allowed)?${WHERE}`,
  `${OBJECT} (?:is|are) (?:read-?only|off[- ]limits|frozen|immutable|protected)`,
  `${OBJECT} (?:is|are) (?<bans>forbidden|banned|prohibited|not allowed)${WHERE}`,
  `${OBJECT} (?:must|should|may|shall) (?:not|never) be (?<verbs>(?:modified|edited|changed|touched|deleted|removed|committed|used)(?:${AND}\\w+ed)*)${WHERE}`,
  `(?<within>${PLACES}) (?:must|should|may|shall) (?:not|never) (?<verbs>use|call|import|contain) ${OBJECT}`,
].map((form) => new RegExp(`^${form}$`, 'i'));

const NEXT_CLAUSE =
  /[.;:!](?: |$)| ?[—–] ?| --? | \((?!except|outside)|,? (?:because|since) |, (?=use |prefer |it |they )/i;
const HAS_EXCEPTION =
  /\b(?:unless|except\w*|without|until|only|if|when|but|ok(?:ay)?|fine|allowed|permitted|acceptable|may|ask|approv\w+|by hand|manually|directly|(?:re-?)?generat\w+)\b/i;
const ADDS_INSTEAD = /\b(?:add|create|write|make)\b.*\bnew\b|\bappend-only\b/i;
const OPENING = new RegExp(`^(?:in|under|inside|within) (${PLACES})[,:] `, 'i');
const SHELL_COMMAND = /^(?:git|npm|npx|pnpm|yarn|pip|uv|cargo|docker|sudo|rm|make)\b|^--?\w/;

/** What a rule forbids beyond doubt. */
export function prohibitionsIn(text: string, scope: string[]): Prohibition[] {
  const { form, names } = withNamesMarked(text);
  const named = (part = ''): string[] => [...part.matchAll(/§(\d+)/g)].map(([, at]) => names[Number(at)]!);
  const bare = form.replace(/^[^\p{L}§]+/u, '');
  const opening = OPENING.exec(bare);
  const clauses = bare
    .slice(opening?.[0].length)
    .split(NEXT_CLAUSE)
    .map((clause) => clause.replace(/\)$/, '').trim());
  const matches = clauses.map((clause) => FORMS.map((each) => each.exec(clause)?.groups).find(Boolean));
  const remarks = clauses.filter((_, at) => !matches[at]).join('. ');
  if (HAS_EXCEPTION.test(remarks)) return [];
  // "In tests: never call x" is about a place that has no path.
  const first = matches.findIndex(Boolean);
  if (clauses.slice(0, first).some((label) => /^(?:in|for|during|on)\b|§/i.test(label))) return [];
  return matches.flatMap((match): Prohibition[] => {
    if (!match) return [];
    const stated = [...named(match.within), ...named(opening?.[1])];
    const place = { within: stated.length > 0 ? stated : scope, except: named(match.except) };
    return [...place.within, ...place.except].every(canBeFolder)
      ? prohibition(match, named(match.names), place, remarks)
      : [];
  });
}

const canBeFolder = (name: string): boolean => isPath(name) || /^[a-z][a-z_-]*$/.test(name);

function prohibition(
  { verbs = '', bans, existing, old, fresh }: Record<string, string | undefined>,
  names: string[],
  place: Pick<Prohibition, 'within' | 'except'>,
  remarks: string,
): Prohibition[] {
  const edits = /modif|edit|chang|touch|alter|update|overwrite|rewrite|write to/i.test(verbs) || (!verbs && !bans);
  const removes = /delete|remove|rename|move/i.test(verbs);
  if (edits || removes) {
    if (!names.every(canBeFolder)) return [];
    const mayAdd = !/add|create/i.test(verbs) && (!edits || existing || old || ADDS_INSTEAD.test(remarks));
    const changes = [
      ...(mayAdd ? [] : ['added' as const]),
      ...(edits ? ['modified' as const] : []),
      'deleted' as const,
    ];
    return [{ ...place, paths: names, changes }];
  }
  const aboutCode = /use|call|import|contain/i.test(verbs);
  if (names.every((name) => isPath(name) && !/^\.only$|^\.skip$/.test(name))) {
    // "Never import from `legacy/`" is about what a path in the code resolves to.
    if (aboutCode) return [];
    return [
      { ...place, paths: names, changes: /commit|check in/i.test(verbs) && !fresh ? ['added', 'modified'] : ['added'] },
    ];
  }
  return names.some((name) => SHELL_COMMAND.test(name) || name.length < 3) ? [] : [{ ...place, patterns: names }];
}
