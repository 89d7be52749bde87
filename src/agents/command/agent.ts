import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../model/agent.ts';
import { launch } from '../launch.ts';
import type { Program } from '../program.ts';
import { readCommand } from './stream.ts';

/** The protocol has no end marker, so a report is final once this much silence follows it. */
const QUIET_MS = 5000;

export function commandAgent(program: Program): Agent {
  return {
    remembers: false,
    take(turn) {
      const schemaFile = join(turn.scratch, 'schema.json');
      writeFileSync(schemaFile, JSON.stringify(turn.schema));
      return launch(program, turn, {
        args: [],
        env: {
          GREENLIT_ROLE: turn.role,
          GREENLIT_TASK: turn.task,
          GREENLIT_PHASE: turn.phase,
          GREENLIT_SESSION: turn.conversation,
          GREENLIT_SCHEMA: schemaFile,
          GREENLIT_MODEL: turn.model,
          GREENLIT_RESEARCH: turn.research && JSON.stringify(turn.research),
        },
        reader: (listener) => readCommand(turn.schema, listener),
        openEnded: true,
        lingerMs: () => QUIET_MS,
      });
    },
  };
}
