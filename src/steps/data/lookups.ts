import type { Database } from '../../data/database.ts';
import { lookupSql } from '../../data/lookup.ts';
import type { Check } from '../../data/verification/checks.ts';
import type { Lookup } from '../../model/reports.ts';
import type { StepCall } from '../../model/steps.ts';
import { digest } from '../../process/digest.ts';
import { dataVerifierPrompt } from '../../roles/data-verifier.ts';
import { LOOKUP_REPORT } from '../../roles/reports.ts';
import { hasAgent } from '../../model/config.ts';
import { consult } from '../consult.ts';
import type { StepContext } from '../context.ts';

/** Gives a query to the checks that have none. The agent is asked once for each state of the schema. */
export async function withQueries(
  context: StepContext,
  database: Database,
  checks: Check[],
  { task, commit }: { task: string; commit: string },
  call: StepCall,
): Promise<Check[]> {
  const open = checks.filter(({ sql, gap }) => sql === undefined && gap === undefined);
  if (open.length === 0 || !hasAgent(context.config, 'data-verifier')) return checks;
  const schema = await database.schema(call.signal);
  const tables = [...schema].map(
    ([name, { columns }]) => `${name}: ${columns.map((each) => `${each.name} ${each.type}`).join(', ')}`,
  );
  const wanted = open.map(
    ({ id, category, header, keys }) => `${id}: "${header}" under ${category.join(' > ')}, for ${JSON.stringify(keys)}`,
  );
  const prompt = dataVerifierPrompt(context.background, tables, wanted);
  const id = `data-verifier/${digest([tables, wanted])}`;
  const reading =
    context.ledger.recall<{ report: { lookups: Lookup[] } }>(id) ??
    (await consult(
      context,
      { id: `${id}/${commit}`, task, role: 'data-verifier', commit, prompt, format: LOOKUP_REPORT },
      call,
    ));
  if ('report' in reading) context.ledger.remember(id, reading);

  return checks.map((check) => {
    if (!open.includes(check)) return check;
    if ('why' in reading) return { ...check, gap: `it has no query, and the data-verifier gave none. ${reading.why}` };
    const lookup = reading.report.lookups.find((each) => each.check === check.id);
    const built = lookup ? lookupSql(lookup, check, schema, database.engine) : { fault: 'it gave none' };
    if ('fault' in built)
      return { ...check, gap: `it has no query, and the data-verifier's is of no use: ${built.fault}` };
    return {
      ...check,
      sql: built.sql,
      shared: false,
      keys: {},
      label: `${check.label} (by the data-verifier's ${built.sql})`,
    };
  });
}
