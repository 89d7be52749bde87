import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { diffKey } from '../../src/model/dashboard.ts';
import { inBundle } from '../../src/model/evidence.ts';
import type { Revision } from '../../src/model/history.ts';
import { count } from '../../src/model/phrases.ts';
import { useLoaded } from '../hooks.ts';
import { citedLine, type DiffFile, type DiffLine, parseDiff } from '../layout/diff.ts';
import { Card, Empty } from '../parts/basics.tsx';
import { FindingNote } from '../parts/findings.tsx';
import { Fold } from '../parts/log.tsx';
import { source } from '../source.ts';
import type { UnitProps } from './unit.ts';

/** Beyond these, a file stays folded unless a finding is in it. */
const OPEN = { files: 25, lines: 400 };

export function Diff({ history, id }: UnitProps): JSX.Element {
  const revisions = history.revisions(id);
  const [chosen, choose] = useState<number>();
  const last = revisions.length - 1;
  const revision = revisions[chosen ?? last];
  if (!revision) return <Empty>It has changed nothing.</Empty>;
  // Their lines are those of an earlier version.
  const older = [...history.record.unit(id)!.findings.values()].filter(
    (open) => chosen === undefined && !revision.findings.some(({ message }) => message === open.message),
  );
  return (
    <>
      {last > 0 && (
        <p class="row revisions" role="group" aria-label="Version">
          {revisions.map(({ findings }, at) => (
            <button aria-pressed={at === (chosen ?? last)} onClick={() => choose(at === last ? undefined : at)}>
              {at === last ? 'Latest' : `Review ${at + 1}`}
              {findings.length > 0 && ` · ${count(findings.length, 'finding')}`}
            </button>
          ))}
        </p>
      )}
      {older.length > 0 && (
        <Card title="Still open from an earlier review">
          {older.map((finding) => (
            <FindingNote finding={{ ...finding, task: undefined }} />
          ))}
        </Card>
      )}
      <Files key={diffKey(revision.change)} revision={revision} />
    </>
  );
}

function Files({ revision: { change, findings } }: { revision: Revision }): JSX.Element {
  const { value, error } = useLoaded(() => source.diff(change), []);
  const files = useMemo(() => parseDiff(value?.text ?? ''), [value]);
  if (!value) return <Empty>{error ?? 'Reading…'}</Empty>;
  const cited = findings.map((finding) => ({ finding, line: citedLine(finding, files) }));
  const notesAt = (wanted: DiffLine | undefined): JSX.Element[] =>
    cited.filter(({ line }) => line === wanted).map(({ finding }) => <FindingNote finding={finding} />);
  const opens = ({ path, lines }: DiffFile, at: number): boolean =>
    findings.some(({ file }) => file === path) || (at < OPEN.files && lines.length <= OPEN.lines && !inBundle(path));
  return (
    <>
      {notesAt(undefined).length > 0 && <Card title="Findings outside these lines">{notesAt(undefined)}</Card>}
      {files.map((file, at) => (
        <section class="card file">
          <Fold summary={<FileName {...file} />} open={opens(file, at)}>
            {file.lines.map((line) => (
              <>
                <div class={`line ${line.kind}`}>
                  <span>{line.before}</span>
                  <span>{line.after}</span>
                  <code>{line.text}</code>
                </div>
                {notesAt(line)}
              </>
            ))}
          </Fold>
        </section>
      ))}
      {value.cut && (
        <p class="callout">
          The rest is too long to show. Its commit is <code>{change.head}</code>.
        </p>
      )}
    </>
  );
}

const FileName = ({ path, lines }: DiffFile): JSX.Element => (
  <>
    <code>{path}</code> <span class="toned pass">+{lines.filter(({ kind }) => kind === 'added').length}</span>{' '}
    <span class="toned fail">−{lines.filter(({ kind }) => kind === 'removed').length}</span>
  </>
);
