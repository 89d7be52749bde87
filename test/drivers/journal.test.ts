import { join } from 'node:path';
import Database from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { Journal } from '../../src/drivers/embedded/journal.ts';
import { scratchFolder } from '../support/scratch.ts';

const completion = { kind: 'completion', key: 'step', body: '1' };
const decision = { kind: 'decision', body: '{"type":"baseline"}' };

function open(path = join(scratchFolder(), 'journal.db')) {
  const journal = new Journal(path);
  onTestFinished(() => journal.close());
  if (!journal.pinned()) journal.beginEpoch({ nth: 1 }, { type: 'planned' });
  return { journal, path };
}

test('another connection sees the history, and the events without the completions', () => {
  const { journal, path } = open();
  journal.append([completion, decision]);
  journal.note({ type: 'started' });
  const reader = open(path).journal;
  expect(reader.history()).toMatchObject([completion, decision]);
  const events = reader.events();
  expect(events.map(({ type }) => type)).toEqual(['planned', 'baseline', 'started']);
  expect(reader.events(events[1].seq)).toEqual([events[2]]);
});

test('a new epoch has its own pin, history and inbox, and keeps the events and memos', () => {
  const { journal } = open();
  journal.append([completion, decision]);
  journal.remember('turn', { head: 'a' });
  journal.send('answer/1', 'Yes');
  journal.beginEpoch({ nth: 2 }, { type: 'planned' }, [{ channel: 'answer/2', body: 'Yes' }]);
  expect([journal.pinned(), journal.history(), journal.recall('turn')]).toEqual([{ nth: 2 }, [], { head: 'a' }]);
  expect(journal.inbox()).toMatchObject([{ channel: 'answer/2' }]);
  expect(journal.events()).toHaveLength(3);
});

test('a message replaces an unread one, and goes when its completion is written', () => {
  const { journal } = open();
  journal.send('answer/1', 'Yes');
  journal.send('answer/1', 'No');
  expect(journal.inbox()).toMatchObject([{ body: 'No' }]);
  journal.append([completion], journal.inbox()[0]);
  expect(journal.inbox()).toEqual([]);
});

test('an append that fails writes nothing and consumes nothing', () => {
  const { journal } = open();
  journal.send('jobs', '2');
  expect(() => journal.append([completion, { kind: 'decision', body: null }], journal.inbox()[0])).toThrow('NOT NULL');
  expect([journal.history().length, journal.inbox().length]).toEqual([0, 1]);
});

test('a journal from a newer release is refused', () => {
  const { path } = open();
  const database = new Database(path);
  database.exec('PRAGMA user_version = 99');
  database.close();
  expect(() => new Journal(path)).toThrow('newer greenlit');
});
