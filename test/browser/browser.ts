import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { PATIENTLY } from '../support/command.ts';

/** A page in the Chromium on PATH. The test fails if its script throws, or if it asks another origin for anything. */
export async function open(address) {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find((file) => existsSync(file));
  if (!executablePath) throw new Error('These tests need `chromium` on PATH.');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENTLY.timeout);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => {
    const url = new URL(request.url());
    if (url.protocol !== 'file:' && url.origin !== address.origin) faults.push(url.href);
  });
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  return page;
}

export const shows = (locator, text) => expect.poll(() => locator.textContent(), PATIENTLY).toContain(text);

export const follow = (page, name) => page.getByRole('link', { name, exact: true }).press('Enter');
