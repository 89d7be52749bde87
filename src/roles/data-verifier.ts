import { type Background, backgroundFor, bullets, heading, paragraphs, type Prompt, section } from './prompt.ts';

const RULES = `People wrote down values that a database must hold, and gave no query for some of them. Say where each of those is stored. An engine will build the query, run it and compare, so you need neither the database nor the expected values. The folder you are in holds the code, which shows what the columns mean. You may read it and must change nothing.

- Read one stored column, or its count, sum, min, max or avg. Write a column of a joined table as "table.column".
- Filter by what the check says about its row, spelled as the database stores it. Never filter or join on the column that you read, unless you count it.
- Leave out a check that cannot be put this way, or of which you are unsure. It is then shown to the user as a gap.

End with one JSON object, your report:
{"lookups": [{"check": 1, "table", "column", "aggregate"?, "joins": [{"table", "left", "right"}], "where": [{"column", "operator": "=" | "<>" | "<" | "<=" | ">" | ">=", "value": "text"}]}]}`;

export function dataVerifierPrompt(background: Background, tables: string[], checks: string[]): Prompt {
  return {
    brief: paragraphs(
      RULES,
      backgroundFor('data-verifier', background),
      section('tables', bullets(tables)),
      section('checks', bullets(checks)),
    ),
    instruction: paragraphs(heading('data-verifier', 'lookups', undefined), 'Give the lookups now.'),
  };
}
