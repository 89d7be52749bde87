import { parse } from 'node:path';
import { GreenlitError } from '../../model/errors.ts';
import type { TickableDraft } from '../draft.ts';
import { dropUnknownNeeds } from '../fields/stated-needs.ts';
import { readValidation } from '../fields/validation.ts';
import { checkBytes, checkLines, checkNesting, checkTaskText } from '../limits.ts';
import { parseDocument } from '../markdown/document.ts';
import { readCursor } from './cursor.ts';
import { readFreeform } from './freeform/index.ts';
import { type Json, parseJson } from './json.ts';
import { readKiro } from './kiro.ts';
import { readOpenSpec } from './openspec.ts';
import { readRalph } from './ralph.ts';
import type { Reader, Reading } from './reading.ts';
import { readSpecKit } from './spec-kit.ts';
import { readTaskHeadings } from './task-headings.ts';
import { readTaskMaster } from './taskmaster.ts';

/** The first that recognises a plan reads it. */
const MARKDOWN_READERS: Reader[] = [readCursor, readSpecKit, readTaskHeadings, readKiro, readOpenSpec, readFreeform];
const JSON_READERS: Reader<Json>[] = [readRalph, readTaskMaster];
/** In these, a need can be nothing but a task, so one that is unknown is a mistake which ordering refuses. */
const STRICT = new Set(['task-headings', 'superpowers', 'ralphex', 'taskmaster', 'ralph-prd']);

/** The draft's ticks count from the text without its BOM, and with `\n` line ends. */
export function readDraft(written: string, name: string): TickableDraft {
  checkBytes(Buffer.byteLength(written), name);
  if (written.includes('\0')) {
    throw new GreenlitError('plan-unreadable', 'The plan is not UTF-8 text.', {
      hint: 'Save it in UTF-8.',
      place: { file: name },
    });
  }
  const text = written.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  // The lines in a JSON plan's strings are parsed too.
  checkLines(text.split(/\n|\\n/).length, name);

  const json = parseJson(text, name);
  const document = json ? undefined : parseDocument(text);
  checkNesting(document?.gaveUpAt, name);
  const reading = document ? firstReading(MARKDOWN_READERS, document, name) : firstReading(JSON_READERS, json!, name);
  checkTaskText(reading.tasks, name);
  const taskLines = new Set(reading.tasks.map(({ line }) => line));
  const heading = document?.headings.find(({ depth, line }) => depth === 1 && !taskLines.has(line));
  return {
    ...reading,
    title: reading.title || heading?.text || parse(name).name,
    validation: (document && readValidation(document)) ?? [],
    notes: [...reading.notes, ...(STRICT.has(reading.dialect) ? [] : dropUnknownNeeds(reading.tasks))],
  };
}

function firstReading<Source>(readers: Reader<Source>[], source: Source, name: string): Reading {
  for (const read of readers) {
    const reading = read(source, name);
    if (reading) return reading;
  }
  throw new GreenlitError('no-tasks', 'The plan has no tasks.', {
    hint: 'Start each task with a heading such as "### Task 1: Add the parser", or list them as "- [ ] Add the parser", outside any code fence.',
    place: { file: name },
  });
}
