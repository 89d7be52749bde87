import { findSecrets } from './find.ts';

export type Mask = (text: string) => string;

const MASK = '[masked]';
const SECRET_NAME = /(^|_)(pass|pwd|pat|dsn)$|key|token|secret|passw|credential|auth(?!or)/i;
const SETTING = /^\s*(?:export\s+)?["']?([\w./:@-]+?)["']?\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|(\S*))/gm;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/@]+)@/g;
/** Each of secretlint's rules needs one of these, and looking for them costs a fraction of running it. */
const WORTH_A_SCAN =
  /A[A-Z0-9]{19}|aws|AWS|Aws|PRIVATE KEY|npm_|x-oauth|xox|xapp-|hooks\.slack|SG\.|shp[a-z]{2}_|gh[a-z]_|github_pat|sk-|lin_api|ops_|:\/\/[^\s/]*@/;

/** Masking a plain word such as "postgres" would wreck every diff that holds it, and hide nothing. */
const isDistinctive = (value: string): boolean =>
  value.length >= 8 &&
  !/^[~.]?\//.test(value) &&
  (value.length >= 16 || /[^a-z]/.test(value.slice(1))) &&
  !/^\d{1,11}$/.test(value);

export interface Setting {
  name: string;
  value: string;
}

export function settingsIn(env: Record<string, string | undefined>, files: string[]): Setting[] {
  const inFiles = files.flatMap((text) => [...text.matchAll(SETTING)]);
  return [
    ...Object.entries(env).map(([name, value]) => ({ name, value: value ?? '' })),
    ...inFiles.map(([, name = '', ...values]) => ({ name, value: values.find((value) => value !== undefined) ?? '' })),
  ];
}

export function secretValues(settings: Setting[]): string[] {
  return settings
    .flatMap(({ name, value }) => [
      ...(SECRET_NAME.test(name) && !/^https?:\/\/[^@]*$/.test(value) ? value.split('\n') : []),
      ...[...value.matchAll(URL_PASSWORD)].map(([, password]) => password!),
    ])
    .filter(isDistinctive);
}

/** Hides the known values, and anything with the shape of a well-known kind of secret. */
export function createMask(values: string[]): Mask {
  const escaped = values.toSorted((a, b) => b.length - a.length).map((value) => value.replace(/\W/g, '\\$&'));
  const known = escaped.length > 0 ? new RegExp(escaped.join('|'), 'g') : undefined;
  return (raw) => {
    const text = known ? raw.replace(known, MASK) : raw;
    if (!WORTH_A_SCAN.test(text)) return text;
    let masked = '';
    let at = 0;
    for (const { start, end } of findSecrets(text).sort((a, b) => a.start - b.start)) {
      if (start >= at) masked += text.slice(at, start) + MASK;
      at = Math.max(at, end);
    }
    return masked + text.slice(at);
  };
}

/** The same JSON value, with every string masked. */
export const maskStrings = <Value>(value: Value, mask: Mask): Value =>
  JSON.parse(JSON.stringify(value), (_, each: unknown) => (typeof each === 'string' ? mask(each) : each)) as Value;
