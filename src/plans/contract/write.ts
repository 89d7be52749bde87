import type { Coder, ContractReport, Touchpoint } from '../../model/contract.ts';

/** Each value keeps to its line, so that none can open a section of its own. */
const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

const list = (items: string[]): string => items.map((item) => `- ${oneLine(item)}`).join('\n') || 'None.';

const item = (fields: Record<string, string | undefined>): string =>
  `- ${Object.entries(fields)
    .flatMap(([label, value]) => (value ? [`${label}: ${oneLine(value)}`] : []))
    .join('\n  ')}`;

const pathsOf = (paths: string[]): string => paths.map((path) => `\`${path}\``).join(', ');

const coderPart = ({ task, files, outOfScope, behaviours, noTest }: Coder, title: string): string[] => [
  `### Coder ${task}: ${oneLine(title)}`,
  item({ files: pathsOf(files) }),
  ...outOfScope.map((entry) => item({ 'out of scope': entry })),
  ...behaviours.map(({ test, assert, surface }) => item({ test, assert, surface })),
  ...(noTest ? [item({ 'no test': noTest })] : []),
];

const touchpointPart = ({ tasks, test, assert, file }: Touchpoint): string[] => [
  `### Touchpoint ${tasks.join(' and ')}`,
  item({ test, assert, file: file && pathsOf([file]) }),
];

/** In the form that `readContract` reads, so that a user can edit it and supply it. */
export function writeContract(report: ContractReport, titleOf: (task: string) => string): string {
  return `${[
    '# Cohesion contract',
    '## Shared types',
    list(report.types.map(({ path, signature }) => `In \`${path}\`: ${signature}`)),
    '## Naming',
    list(report.naming),
    '## Invariants',
    list(report.invariants),
    '## References',
    list(report.references),
    '## Coders',
    ...report.coders.flatMap((coder) => coderPart(coder, titleOf(coder.task))),
    '## Touchpoints',
    ...(report.touchpoints.length > 0 ? report.touchpoints.flatMap(touchpointPart) : ['None.']),
  ].join('\n\n')}\n`;
}
