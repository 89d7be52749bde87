import assert from 'node:assert/strict';
import { INTEGRATION } from '../../src/model/plan.ts';
import { reviseOrder } from '../../src/plans/revise.ts';
import { changedFiles, hash, MARKERS } from './commits.ts';

const gate = (name, fails) => ({ gates: [{ name, result: fails ? 'fail' : 'pass' }] });

/** A tree as far as the run wrote it. */
export const runsPart = (tree) => JSON.stringify(Object.entries({ ...tree, user: 0 }).sort());

/**
 * Each task writes the file with its own name, and sometimes a shared one. `happens(what, key)` decides every outcome.
 * What a step proves goes into `world.facts`, against which each landing is checked.
 */
export function simulatedSteps({ commits, world, happens, nameOf, pin }) {
  const someTask = (key) => pin.units[parseInt(hash(key), 16) % pin.units.length].id;
  const { facts } = world;
  const version = (task, commit) => `${nameOf(task)} ${commits.tree(commit)[nameOf(task)]}`;
  const judge = (name, fails, subject) => {
    if (!fails) facts.add(`${name} ${subject}`);
    return gate(name, fails);
  };

  function takeTurn({ task, phase, work }, key) {
    const name = nameOf(task);
    const turn = `paid ${name} ${work.attempt} ${work.revivals} ${work.turns}`;
    assert(!facts.has(turn), `A finished turn is repeated: ${turn}`);
    facts.add(turn);
    const files = { [name]: `${work.attempt}.${work.turns}` };
    const marked = commits.tree(work.change.head).shared === MARKERS;
    if (marked || happens('shares', key, name)) files.shared = `${name} ${files[name]}`;
    const head = happens('idle', name, name) && !marked ? work.change.head : commits.edit(work.change.head, files);
    if (happens('write-fails', key, name)) return { head, failed: 'Invalid reports.' };
    // A team asks where other profiles fail, and a fault that never goes away would be asked about for ever.
    if (work.answers.filter(({ question }) => question.startsWith('Still refused')).length > 2)
      return { head, failed: 'It gave up.' };
    const status = happens('asks', key, name) ? 'question' : happens('blocked', key, name) ? 'blocked' : 'done';
    const needs = happens('needs', key, name) && task !== INTEGRATION ? [someTask(key)] : undefined;
    return { head, report: { status, summary: `${phase} ${name}`, needs } };
  }

  return {
    baseline: () => gate('tests', false),
    sameCode: ({ base, head }) => commits.same(base, head),
    preFlight: ({ task }, key) => {
      const [result] = gate('pre-flight', happens('unready', key, nameOf(task))).gates;
      return { gate: result, facts: [], database: false, binding: false };
    },
    lookAhead: () => null,
    rehearse: () => null,
    touchesData: ({ task }) => happens('tagged', `late ${nameOf(task)}`),
    data({ task, change }, key) {
      assert(commits.contains(world.branch, change.base), 'The database gets work whose predecessors have not landed');
      if (happens('data-doubt', key) && !facts.has(`doubted ${key}`)) {
        facts.add(`doubted ${key}`);
        return happens('data', key) ? { doubt: 'Did it run?' } : { unreachable: 'It is down.' };
      }
      return { gate: judge('data', happens('data', key, nameOf(task)), version(task, change.head)).gates[0] };
    },
    smoke: ({ head }, key) => judge('smoke', happens('smoke', key), head),
    plan() {
      const ids = (what) => pin.units.map(({ id }) => id).filter((id) => happens(what, nameOf(id)));
      const order = ids('reordered').map((task) => ({ task, needs: [{ id: someTask(task), reason: 'It calls it.' }] }));
      return { needs: reviseOrder(pin.units, order), doubt: { question: 'Which?', tasks: ids('doubted') } };
    },
    contract() {
      const pairs = pin.units.flatMap((a) => pin.units.filter((b) => a.title < b.title).map((b) => [a, b]));
      const named = pairs.map(([a, b]) => ({ tasks: [a.id, b.id], test: `${a.title}+${b.title}`, assert: '' }));
      return { touchpoints: (world.touchpoints = named.filter(({ test }) => happens('touches', test))) };
    },
    owners: ({ files, coders }, key) =>
      files.map(
        (_, at) =>
          (happens('owned', `${key} ${at}`) && coders[parseInt(hash(key, at), 16) % coders.length]?.id) || null,
      ),
    trespass: (_, key) => (happens('trespasses', key) ? ['theirs'] : []),
    shelve: ({ task, keep }) => (keep ? { ref: `refs/work/${task}` } : {}),
    combine: ({ onto, changes }) =>
      changes.reduce((merged, change) => (merged.conflicts.length ? merged : commits.apply(change, merged.commit)), {
        commit: onto,
        conflicts: [],
      }),
    // Like the real step, it remembers a finished turn by its key, across journals.
    write(given, key) {
      // A coder that is called back writes part of the integration fix.
      const input = given.work.purpose
        ? { ...given, task: INTEGRATION, work: { ...given.work, attempt: key.split('.')[0] } }
        : given;
      if (!world.turns.has(key)) world.turns.set(key, { name: nameOf(input.task), result: takeTurn(input, key) });
      const { name, result } = world.turns.get(key);
      assert.equal(name, nameOf(input.task), `Two tasks share the key ${key}`);
      world.written.set(name, commits.tree(result.head)[name]);
      return result;
    },
    checkRed: ({ task }, key) => ({ ...judge('red', happens('red', key, nameOf(task)), nameOf(task)), tests: [] }),
    checkGreen: ({ task, work }, key) =>
      judge('tests', happens('tests', key, nameOf(task)), version(task, work.change.head)),
    checkCandidate: ({ task, candidate }, key) => judge('merge', happens('merge', key, nameOf(task)), candidate.head),
    review({ task, role, lens, change, weigh }, key) {
      const name = nameOf(task);
      if (happens('review-fails', key, name)) return { failed: 'Invalid reviews.' };
      if (happens('aborts', key, name)) return { aborted: 'I cannot tell.' };
      if (weigh) {
        const criteria = weigh.map(() => ({ text: key, status: happens('agrees', key, name) ? 'FAIL' : 'PASS' }));
        return { report: { verdict: 'approved', criteria, findings: [] }, touched: [] };
      }
      const whole = role === 'integration-reviewer';
      const rejects = happens(whole ? 'integration' : role, key, name);
      judge(role, rejects, whole ? runsPart(commits.tree(change.head)) : version(task, change.head));
      if (role === 'overseer') judge('spec-reviewer', rejects, version(task, change.head));
      if (lens === 'both' || role === 'overseer') judge('quality-reviewer', rejects, version(task, change.head));
      const finding = (severity) => ({ severity, plane: 'A', message: key, evidence: `${name}:1`, file: name });
      const findings = [rejects && 'important', happens('minor', key, name) && 'minor'].filter(Boolean).map(finding);
      return { report: { verdict: 'approved', criteria: [], findings }, touched: [name] };
    },
    freezeSpec({ task }, key) {
      if (happens('review-fails', key, nameOf(task))) return { failed: 'Invalid specs.' };
      if (happens('aborts', key, nameOf(task))) return { aborted: 'Which?' };
      return { spec: { criteria: [{ id: 'AC1', text: nameOf(task) }], sha256: hash(key) } };
    },
    packEvidence({ task, work }, key) {
      if (happens('write-fails', key, nameOf(task))) return { failed: 'It crashed.' };
      if (happens('asks', key, nameOf(task))) return { aborted: 'Which?' };
      assert(facts.has(`tests ${version(task, work.change.head)}`), 'Evidence is packed for work that is not green');
      facts.add(`evidence ${version(task, work.change.head)}`);
      return { summary: 'Packed', claims: [], discarded: false };
    },
    // A verifier's pass stands in for the spec reviewer's.
    verify({ task, change, spec }, key) {
      assert(facts.has(`evidence ${version(task, change.head)}`), 'A verifier judges work that has no evidence');
      if (happens('review-fails', key, nameOf(task))) return { failed: 'Invalid verdicts.' };
      if (happens('aborts', key, nameOf(task))) return { aborted: 'I cannot tell.' };
      const overall = happens('spec-reviewer', key, nameOf(task)) ? 'FAIL' : 'PASS';
      judge('spec-reviewer', overall === 'FAIL', version(task, change.head));
      const judged = { criteria: spec.criteria.map((each) => ({ ...each, status: overall })), findings: [] };
      return { report: { verdict: 'approved', ...judged }, verdict: { change, overall, ...judged } };
    },
    propose({ task, work, onto }) {
      const merged = commits.apply(work.change, onto);
      if (merged.conflicts.length > 0) return { ...merged, merged: merged.commit };
      if (commits.same(onto, merged.commit)) return { commit: onto, merged: onto, conflicts: [] };
      const tree = commits.tree(merged.commit);
      const strays = changedFiles(commits.tree(onto), tree).filter((file) => ![nameOf(task), 'shared'].includes(file));
      assert.deepEqual(strays, [], "A candidate carries another task's work");
      return { commit: commits.make(tree, onto, 'proposed'), merged: merged.commit, conflicts: [] };
    },
    advance({ base, head }, key) {
      assert(commits.contains(world.branch, base), 'A candidate stands on work that did not land');
      if (world.branch === head) return head;
      if (happens('user-commits', key)) world.branch = commits.edit(world.branch, { user: key });
      if (world.branch !== base) return world.branch;
      assert.equal(commits.parent(head), base);
      assert(facts.has(`merge ${head}`), 'The branch moves to a commit that was not tested');
      assert(!Object.values(commits.tree(head)).includes(MARKERS), 'Conflict markers land');
      return (world.branch = head);
    },
  };
}
