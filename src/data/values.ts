interface Decimal {
  digits: bigint;
  exponent: number;
}

const UNIT = String.raw`(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CAD|AUD|CHF|JPY|INR)`;
const SUFFIX = String.raw`%|${UNIT}?(?: ?(?:/|per )\p{L}+)?|rows?|records?`;
const AMOUNT = new RegExp(String.raw`^([-+]?)${UNIT}? ?(-?)([\d.,' ]*\d)(?:[eE]([-+]?\d{1,3}))? ?(?:${SUFFIX})$`, 'u');
/** Each gives the whole part and the fraction. So 1,234 has a thousands mark, and 1.234 and 32,50 have a fraction. */
const SPELLINGS = [
  /^(\d*)(?:\.(\d+))?$/,
  /^([1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.(\d+))?$/,
  /^(\d+|\d{1,3}(?:[. ]\d{3})+),(\d+)$/,
  /^(\d{1,3}(?:\.\d{3}){2,})$/,
];
const UNFILLED =
  /^\p{Sc}?\s*(|[-–—_?.…]+|x[x.,]+|(tbd|tbc|todo|fixme|fill|pending|unknown)\b.*|n\/a|[[<{][\p{L}\s_.?]*[\]>}])$/iu;
const TRUTHS = [/^(true|t|yes|1)$/i, /^(false|f|no|0)$/i];
const MIDNIGHT = /(?<=^\d{4}-\d\d-\d\d)[ T]00:00:00(\.0+)?(Z|\+00(:00)?)?$/;

export const isUnfilled = (text: string): boolean => UNFILLED.test(text);

/** A number as people type it. One with a leading zero, such as a postcode, is text. */
function decimal(typed: string): Decimal | undefined {
  const text = typed
    .replace(/[−–]/, '-')
    .replace(/\s/g, ' ')
    .replace('’', "'")
    .replace(/^\((.*)\)$/, '-$1');
  const [, sign, innerSign, body = '', power = '0'] = AMOUNT.exec(text) ?? [];
  const [, whole, fraction = ''] = SPELLINGS.map((spelling) => spelling.exec(body)).find(Boolean) ?? [];
  if (body === '' || whole === undefined || /^0\d/.test(whole)) return undefined;
  const digits = BigInt(whole.replace(/\D/g, '') + fraction);
  return { digits: sign === '-' || innerSign === '-' ? -digits : digits, exponent: Number(power) - fraction.length };
}

export const isNumber = (text: string): boolean => decimal(text) !== undefined;

function difference(a: Decimal, b: Decimal): bigint {
  const least = Math.min(a.exponent, b.exponent);
  return a.digits * 10n ** BigInt(a.exponent - least) - b.digits * 10n ** BigInt(b.exponent - least);
}

/** The same for every spelling of one value. A number comes out as SQL writes it. */
export function canonical(text: string): string {
  const number = decimal(text.trim());
  if (!number) return text.trim().normalize().replace(MIDNIGHT, '');
  const { digits, exponent } = number;
  const places = Math.max(0, -exponent);
  const all = String((digits < 0n ? -digits : digits) * 10n ** BigInt(Math.max(0, exponent))).padStart(places + 1, '0');
  const fraction = all.slice(all.length - places).replace(/0+$/, '');
  return `${digits < 0n ? '-' : ''}${all.slice(0, all.length - places)}${fraction && `.${fraction}`}`;
}

export function matches(expected: string, actual: string | null): boolean {
  if (actual === null) return /^null$/i.test(expected);
  const [, sign, bound = ''] = /^(>=|<=|[≥≤><])\s*(.*)/.exec(expected) ?? [];
  const [limit, number] = [decimal(bound), decimal(actual)];
  if (sign && limit && number) {
    const gap = difference(number, limit);
    return gap === 0n ? /[=≥≤]/.test(sign) : gap > 0n === /[>≥]/.test(sign);
  }
  const truth = /^(true|false|yes|no)$/i.test(expected) && TRUTHS.find((each) => each.test(expected));
  return truth ? truth.test(actual) : canonical(expected) === canonical(actual);
}

/** 5% against 0.05, which is right or a hundred times wrong, depending on what the column means. */
export function matchesAsFraction(expected: string, actual: string | null): boolean {
  const [percent, number] = [decimal(expected), decimal(actual ?? '')];
  if (!expected.endsWith('%') || !percent || !number) return false;
  return difference({ ...percent, exponent: percent.exponent - 2 }, number) === 0n;
}
