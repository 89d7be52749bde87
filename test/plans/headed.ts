import { parsePlan } from '../../src/plans/index.ts';

/** A plan of task headings. Each entry is a title, and on the lines after it a body. */
export const headed = (...tasks) =>
  parsePlan(tasks.map((task, at) => `### Task ${at + 1}: ${task}\n\n`).join(''), 'plan.md');

export const code = (text, language = 'ts') => `\n\`\`\`${language}\n${text}\n\`\`\`\n`;
