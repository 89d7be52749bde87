import { nodeTest } from './languages.ts';
import { cheatsAndHonestWork } from './matrix.ts';

cheatsAndHonestWork(nodeTest);
