import { rules } from '@secretlint/secretlint-rule-preset-recommend';

export interface Secret {
  kind: string;
  start: number;
  end: number;
}

interface Rule {
  meta: { id: string };
  create(context: unknown, options: unknown): { file?(source: { content: string; filePath: string }): void };
}

// With filter-comments a comment could hide a finding. The gcp rule reads the disk, and privatekey covers its keys.
const RULES = (rules as unknown as Rule[]).filter(({ meta }) => !/filter-comments$|gcp$/.test(meta.id));
/** A password for a host that only this machine or its containers can reach is a development setting. */
const LOCAL_HOST = /@(127\.0\.0\.1|[\w-]+|([\w-]+\.)*(example\.(com|org|net)|test|invalid|localhost))([:/'"`?]|$)/;

/** Runs secretlint's rules directly: its core keeps a profile of every call, which grows for as long as a run lasts. */
export function findSecrets(content: string, filePath = ''): Secret[] {
  const found: Secret[] = [];
  for (const rule of RULES) {
    const kind = rule.meta.id.replace(/.*-rule-/, '');
    const report = ({ range: [start, end] }: { range: [number, number] }): void => {
      if (!LOCAL_HOST.test(content.slice(start, end))) found.push({ kind, start, end });
    };
    const context = { createTranslator: () => () => '', report, sharedOptions: {} };
    rule.create(context, { enableIDScanRule: true }).file?.({ content, filePath });
  }
  return found;
}
