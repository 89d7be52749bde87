import { cargo } from './cargo.ts';
import { go } from './go.ts';
import { jest } from './jest.ts';
import { nodeTest } from './node-test.ts';
import { pytest } from './pytest.ts';
import type { Runner } from './runner.ts';
import { vitest } from './vitest.ts';

export const RUNNERS: Runner[] = [nodeTest, vitest, jest, pytest, go, cargo];
