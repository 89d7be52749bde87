import type { JSX } from 'preact';
import { gatesOf } from '../../src/model/describe-run.ts';
import type { GateResult } from '../../src/model/gates.ts';
import type { Criterion } from '../../src/model/reports.ts';
import { Badge, Card, Empty } from '../parts/basics.tsx';
import { DisputeSides } from '../parts/findings.tsx';
import { Fold, Log } from '../parts/log.tsx';
import type { UnitProps } from './unit.ts';

const OUTPUTS = { red: 'RED: the tests before the code', tests: 'GREEN: the tests after it' };

export function Proof({ history, id }: UnitProps): JSX.Element {
  const unit = history.record.unit(id)!;
  const gates = gatesOf(unit, unit.settled !== undefined);
  if (gates.length === 0) return <Empty>No gate has run yet.</Empty>;
  const criteria: Criterion[] = unit.work?.proof?.verdict?.criteria ?? unit.specReview?.criteria ?? [];
  const data = gates.filter(({ name }) => name.startsWith('data'));
  return (
    <>
      <div class="columns">
        <Card title="Gates">
          {gates
            .filter((gate) => !data.includes(gate))
            .map((gate) => (
              <Gate key={gate.name} gate={gate} />
            ))}
        </Card>
        <Card title="Criteria">
          {criteria.length === 0 && <Empty>No reviewer has listed any.</Empty>}
          {criteria.map(({ status, text, evidence }) => (
            <div class="item result">
              <Badge of={status}>{status.toLowerCase()}</Badge>
              <div>
                <p class="prose">{text}</p>
                <code class="quiet prose">{evidence}</code>
              </div>
            </div>
          ))}
        </Card>
      </div>
      {data.length > 0 && (
        <Card title="Data checks">
          {data.map((gate) => (
            <Gate key={gate.name} gate={gate} open />
          ))}
        </Card>
      )}
      {unit.disputes.length > 0 && (
        <Card title="Where the models disagree">
          {unit.disputes.map((dispute) => (
            <DisputeSides dispute={dispute} />
          ))}
        </Card>
      )}
      <div class="columns">
        {Object.entries(OUTPUTS).map(([name, title]) => {
          const log = unit.gates.get(name)?.log;
          return (
            log && (
              <Card title={title}>
                {unit.gates.get('red')?.result === 'pass' &&
                  unit.work?.red?.tests.map((test) => (
                    <p class="prose">
                      {test.name} <code class="quiet">{test.file}</code>
                    </p>
                  ))}
                <Log key={log} path={log} />
              </Card>
            )
          );
        })}
      </div>
    </>
  );
}

export function Gate({ gate, open }: { gate: GateResult; open?: boolean }): JSX.Element {
  const { name, result, detail, flaky, log } = gate;
  return (
    <div class="item result">
      <Badge of={result} />
      <div>
        {log ? (
          <Fold summary={name} open={open}>
            <Log path={log} />
          </Fold>
        ) : (
          name
        )}
        {detail && <p class="quiet prose reason">{detail}</p>}
        {flaky && <p class="quiet prose">Failed once, then passed: {flaky.join(', ')}</p>}
      </div>
    </div>
  );
}
