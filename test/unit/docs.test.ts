import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { marked } from 'marked';
import { PROJECT_ROOT } from '../support/folders';

const PAGES = ['.', 'docs', 'media/walkthrough'].flatMap((folder) =>
  fs
    .readdirSync(path.join(PROJECT_ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join(PROJECT_ROOT, folder, name)),
);

function tokensOf(page: string, ...types: string[]) {
  const found = [];
  marked.walkTokens(marked.lexer(fs.readFileSync(page, 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function resolves(page: string, href: string) {
  const [file, anchor] = href.split('#');
  const target = file ? path.resolve(path.dirname(page), file) : page;
  return fs.existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

describe('the manual', () => {
  it('has generated tables that are up to date', () => {
    const words = ['--import=tsx', 'scripts/docs.ts', '--check'];
    const { status, stderr } = spawnSync(process.execPath, words, { cwd: PROJECT_ROOT, encoding: 'utf8' });
    assert.equal(status, 0, stderr);
  });

  it('has no link, anchor or image that leads nowhere', () => {
    const links = PAGES.flatMap((page) => tokensOf(page, 'link', 'image').map(({ href }) => ({ page, href })));
    const relative = links.filter(({ href }) => !/^\w+:/.test(href));
    assert.ok(relative.length);
    assert.deepEqual(
      relative.filter(({ page, href }) => !resolves(page, href)),
      [],
    );
  });
});
