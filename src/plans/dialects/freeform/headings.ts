import type { Heading } from '../../markdown/document.ts';
import { ancestorsOf, pathTo, type Section } from '../../markdown/sections.ts';
import type { Label } from '../heading-tasks.ts';
import { headingPattern, labelHeadings } from '../task-headings.ts';
import { areOrders, isAside, isAsideTitle, namesWork, workRank } from './cues.ts';

/** Sections that could be the tasks. */
export type Parts = Map<Section, Label>;

const STEP = headingPattern('step|change|fix|commit|schritt|paso|passo|[ée]tape|шаг|步骤|ステップ|手順|단계');
const PHASE = headingPattern('phase|stage|part|milestone|iteration|unit|fase|этап|фаза|阶段|フェーズ');
const NUMBER = /^(?:\[[ x]\] )?(\d{1,4}[a-z]?(?:\.\d+)*)(?:(?<=\.\d+)\s|([.):、])\s*)(?:[—–-] )?(.+)/i;

/** "Step 2: Add it". Where some phases have steps, one that has none is a part too. */
export function stepParts(sections: Section[]): Parts {
  const steps = labelled(sections, STEP);
  const phases = labelled(sections, PHASE);
  const inPhases = [...steps.keys()].flatMap(ancestorsOf).some((above) => phases.has(above));
  return innermost(inPhases ? new Map([...phases, ...steps]) : steps);
}

/** "Phase 2: Add it", and "2. Add it" where something says that the numbers count work and not chapters. */
export function numberedParts(sections: Section[], isPlan: boolean): Parts {
  const phases = labelled(sections, PHASE);
  const numbers = [...labelled(sections, NUMBER)];
  const underWork = ({ parent }: Section): boolean =>
    parent !== undefined &&
    (pathTo(parent).some((above) => phases.has(above)) || (parent.heading!.depth > 1 && workRank(parent) > 0));
  const certain = new Map([...phases, ...numbers.filter(([section]) => underWork(section))]);
  if (certain.size > 0) return innermost(certain);
  const chapters = innermost(new Map(numbers.filter(([, { title }]) => !isAsideTitle(title))));
  return isPlan || areOrders([...chapters.values()].map(({ title }) => title)) ? chapters : new Map();
}

/** The headings straight under one such as "Changes". */
export function changeParts(sections: Section[]): Parts {
  const holdsChanges = (heading?: Heading): boolean => Boolean(heading && heading.depth > 1 && namesWork(heading.text));
  const parts = sections.filter((section) => holdsChanges(section.parent?.heading) && !isAside(section));
  return innermost(new Map(parts.map((part, at) => [part, { id: `${at + 1}`, title: part.heading!.text }])));
}

/** It stands under the title, or under a heading such as "Implementation", and not in some chapter of a manual. */
export function isMainPart({ parent }: Section): boolean {
  return !parent || parent.heading!.depth === 1 || workRank(parent) > 0 || PHASE.test(parent.heading!.text);
}

function labelled(sections: Section[], pattern: RegExp): Parts {
  const candidates = sections.filter(({ heading, parent }) => heading && !(parent && isAside(parent)));
  const labels = labelHeadings(
    candidates.map(({ heading }) => heading!),
    pattern,
  );
  return new Map(
    candidates.filter(({ heading }) => labels.has(heading!)).map((part) => [part, labels.get(part.heading!)!]),
  );
}

/** Leaves out the parts that hold others. Numbers that start again in each phase give way to a count. */
function innermost(parts: Parts): Parts {
  const parents = new Set([...parts.keys()].flatMap(ancestorsOf));
  const leaves = [...parts].filter(([part]) => !parents.has(part)).toSorted(([a], [b]) => a.firstLine - b.firstLine);
  const repeats = new Set(leaves.map(([, { id }]) => id.toLowerCase())).size < leaves.length;
  return new Map(leaves.map(([part, label], at) => [part, repeats ? { ...label, id: `${at + 1}` } : label]));
}
