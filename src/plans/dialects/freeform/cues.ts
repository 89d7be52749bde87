import type { Heading } from '../../markdown/document.ts';
import { pathTo, type Section } from '../../markdown/sections.ts';

/** The word must be what the heading is about: "Implementation steps", but not "Moving tasks between tags". */
const STEPS =
  /^\P{L}*(?:(?:implementation|execution|remaining|detailed|action|work|migration|recommended|suggested|proposed|plan) ){0,2}(?:steps|tasks?(?: list| breakdown)?|to-?\s?dos?|checklist|(?:work|action) items|(?:implementation|execution) (?:plan|order|sequence)|\p{L}*schritte|aufgaben|pasos|tareas|passos|tarefas|tâches|étapes|шаги|задачи|\p{L}{0,4} ?(?:步骤|任务|手順|タスク|ステップ|단계|작업))\s*(?:$|[(:（—–-])/iu;
const WORK =
  /^\P{L}*(?:(?:the|proposed|planned|required|detailed|technical|recommended|key|code|file|implementation) ){0,2}(?:(?:plan|implementation|changes|approach|solution|fix(?:es)?|phases|milestones|files to|umsetzung|änderungen|cambios|plano)\b|план|изменени|\p{L}{0,4}(?:计划|方案|实现|实施|修改|計画|実装|変更|계획|구현|변경))/iu;
const PLAN_TITLE = /\bplan\b|план|计划|計画|계획|^(?:feat|fix|refactor|chore|perf)\b/i;
const MANUAL_TITLE = /\b(?:guide|tutorial|contributing|readme|changelog|faq)\b/i;
const ASIDE =
  /^[^\p{L}]*(?:(?:acceptance|success|exit|completion) (?:criteria|metrics)|definition of done|pre-?requisites?|(?:manual |final )?(?:verification|validation|testing|test plan|qa|review)(?: (?:steps|checklist|plan|strategy|commands|criteria))?|quality gates?|(?:open )?questions|risks?(?: (?:and|&) \w+)?|notes?|out of scope|non-goals|goals?|future(?: \w+)?|follow-?ups?|references?|overview|summary|context|background|problem(?: statement)?|current state|root cause|alternatives(?: considered)?|(?:key |design )*decisions|post-completion|table of contents|legend|rollback(?: plan)?|验证|検証|背景|概要|概述)\s*(?:$|[(:（])/iu;
const VERB =
  /^\W*(?:add|create|write|implement|update|modify|edit|change|remove|delete|rename|move|refactor|replace|document|extend|wire|bump|fix|build|make|define|extract|migrate|introduce|convert|expose|export|support|test|set up)\b/i;

/** The headings above the section, but for a title that stands over the whole plan. */
function headingsOver(section: Section): string[] {
  const headings = pathTo(section).flatMap(({ heading }) => heading ?? []);
  return headings.filter(({ depth }) => depth > 1 || headings.length === 1).map(({ text }) => text);
}

/** Its lists say when the plan is done, or why it is made. They are not its work. */
export function isAside(section: Section): boolean {
  const headings = headingsOver(section);
  const at = headings.findIndex((text) => ASIDE.test(text));
  // "Testing" is a part of the work when it stands under "Tasks", or is numbered as a phase.
  return at >= 0 && !headings.slice(0, at).some((text) => STEPS.test(text)) && !/^\d/.test(headings[at]!);
}

export function isAsideTitle(title: string): boolean {
  return ASIDE.test(title);
}

/** How plainly the headings say that the section holds the work: 2 for "Steps", 1 for "Changes", or 0. */
export function workRank(section: Section | undefined): number {
  if (!section || isAside(section)) return 0;
  const headings = headingsOver(section);
  return headings.some((text) => STEPS.test(text)) ? 2 : Number(headings.some((text) => WORK.test(text)));
}

export function namesWork(heading: string): boolean {
  return STEPS.test(heading) || WORK.test(heading);
}

/** A guide has steps and checklists too, but they are its reader's. */
export function looksLikeManual(headings: Heading[]): boolean {
  const title = headings[0]?.text ?? '';
  return MANUAL_TITLE.test(title) && !looksLikePlan(headings.slice(0, 1));
}

/** Claude Code's plans open with their context and close with their verification, whatever their title. */
export function looksLikePlan(headings: Heading[]): boolean {
  const title = headings[0]?.text ?? '';
  if (PLAN_TITLE.test(title) || namesWork(title) || VERB.test(title)) return true;
  return headings.some(
    ({ text, depth }) => depth <= 2 && (/^(?:context|verification)$/i.test(text) || STEPS.test(text)),
  );
}

/** At least half of them tell their reader to change something. */
export function areOrders(titles: string[]): boolean {
  return 2 * titles.filter((title) => VERB.test(title)).length >= titles.length;
}
