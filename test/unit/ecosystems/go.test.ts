import assert from 'node:assert/strict';
import { commands } from '../config/projects';

const MODULE = { 'go.mod': 'module shop\n', 'shop.go': '', 'shop_test.go': '' };
const ci = (...lines) => ({
  '.github/workflows/ci.yml': `on: push\njobs:\n  a:\n    steps:\n${lines.map((it) => `      - run: ${it}\n`).join('')}`,
});
const names = async (files) => Object.keys(await commands({ ...MODULE, ...files }, { env: { PATH: '' } }));

describe('detection in Go', () => {
  it('vets only where the project may keep to it', async () => {
    assert.deepEqual(await names({}), ['test', 'vet']);
    assert.deepEqual(await names(ci('go test ./...')), ['test']);
    assert.deepEqual(await names({ '.golangci.yml': '' }), ['test']);
    assert.deepEqual(await names({ '.golangci.yml': '', ...ci('go test ./...', 'go vet ./...') }), ['test', 'vet']);
  });

  it('only compiles a module further down that has no tests', async () => {
    assert.deepEqual(await names({ 'gen/go.mod': '', 'gen/main.go': 'package main\n' }), ['test', 'vet', 'gen:vet']);
  });

  it('passes over a module that only pins tools', async () => {
    const tools = { 'tools/go.mod': '', 'tools/tools.go': '//go:build tools\n\npackage tools\n' };
    assert.deepEqual(await names(tools), ['test', 'vet']);
  });
});
