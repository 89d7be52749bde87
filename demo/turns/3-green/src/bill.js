import { formatCents } from './format-cents.js';
import { parsePrice } from './parse-price.js';
import { split } from './split.js';

export function bill(price, names) {
  const shares = split(parsePrice(price), names.length);
  return names.map((name, person) => `${name} pays ${formatCents(shares[person])}`);
}
