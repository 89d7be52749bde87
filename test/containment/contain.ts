import { join } from 'node:path';
import { Containment } from '../../src/containment/index.ts';
import { Repository } from '../../src/git/repository.ts';
import { Supervisor } from '../../src/process/supervisor.ts';

/** A repository's containment. It has no sandbox and watches nothing, unless `changes` gives it another survey. */
export async function contain({ scratch, root }, changes = {}) {
  return Containment.open({
    repository: await Repository.open(root),
    supervisor: new Supervisor(join(scratch, 'spool')),
    survey: { complete: true, notices: [] },
    settings: { enabled: true, writable: [] },
    cacheFolder: join(scratch, 'cache'),
    notify() {},
    ...changes,
  });
}
