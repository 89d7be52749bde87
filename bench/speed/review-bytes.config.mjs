import { fileURLToPath } from 'node:url';

export default {
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: { include: ['bench/speed/review-bytes.measure.mjs'], testTimeout: 300_000 },
};
