import { nodeTestCases } from './node-test-cases.ts';

nodeTestCases(() => process.env.PATH);
