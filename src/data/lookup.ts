import type { Lookup } from '../model/reports.ts';
import type { Schema } from './database.ts';
import type { Engine } from './engines/engine.ts';
import { canonical } from './values.ts';
import type { Check } from './verification/checks.ts';

/**
 * An agent names tables, columns and filters, and never writes SQL. So the value always comes from a stored column,
 * and a filter may not pick out the expected value.
 */
export function lookupSql(
  lookup: Lookup,
  check: Check,
  schema: Schema,
  engine: Engine,
): { sql: string } | { fault: string } {
  const { table, column, aggregate, joins, where } = lookup;
  const tables = [table, ...joins.map((join) => join.table)];
  const qualified = (name: string): string => (name.includes('.') ? name : `${table}.${name}`);
  const columns = new Map(
    tables.flatMap((name) =>
      (schema.get(name)?.columns ?? []).map((each) => [
        `${name}.${each.name}`,
        `${schema.get(name)!.sql}.${engine.identifier(each.name)}`,
      ]),
    ),
  );
  const conditions = [
    ...joins.flatMap(({ left, right }) => [left, right]),
    ...where.map((filter) => filter.column),
  ].map(qualified);
  const unknown =
    tables.find((name) => !schema.has(name)) ?? [qualified(column), ...conditions].find((name) => !columns.has(name));
  if (unknown !== undefined) return { fault: `${unknown} is not among the tables and columns that it may use` };
  if (aggregate !== 'count' && conditions.includes(qualified(column)))
    return { fault: `it filters or joins on ${column}, the very column that it reads` };
  const given = Object.values(check.keys).flatMap((text) => [text, ...text.split(/[\s-]+/)].map(canonical));
  const invented = where.find(
    ({ operator, value }) =>
      !given.includes(canonical(value)) && (operator !== '=' || canonical(value) === canonical(check.expected)),
  );
  if (invented) return { fault: `its filter on ${invented.column} uses a value that the row does not give` };

  const name = (each: string): string => columns.get(qualified(each))!;
  const filters = where.map(
    ({ column: each, operator, value }) => `${name(each)} ${operator} ${engine.literal(value)}`,
  );
  return {
    sql: [
      `SELECT ${aggregate ? `${aggregate}(${name(column)})` : name(column)} FROM ${schema.get(table)!.sql}`,
      ...joins.map((join) => `JOIN ${schema.get(join.table)!.sql} ON ${name(join.left)} = ${name(join.right)}`),
      ...(filters.length > 0 ? [`WHERE ${filters.join(' AND ')}`] : []),
    ].join(' '),
  };
}
