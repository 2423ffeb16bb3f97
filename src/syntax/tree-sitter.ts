// The build makes this a file of its own in dist/lib, and puts the WebAssembly beside it.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import TreeSitter from '@vscode/tree-sitter-wasm';

function pathOf(file: string): string {
  const beside = join(import.meta.dirname, file);
  return existsSync(beside)
    ? beside
    : createRequire(import.meta.filename).resolve(`@vscode/tree-sitter-wasm/wasm/${file}`);
}

let started: Promise<void> | undefined;

/** Gives a way to make parsers for a grammar. */
export async function loadGrammar(name: string): Promise<() => TreeSitter.Parser> {
  await (started ??= TreeSitter.Parser.init({ locateFile: pathOf }));
  const language = await TreeSitter.Language.load(await readFile(pathOf(`tree-sitter-${name}.wasm`)));
  return () => new TreeSitter.Parser().setLanguage(language);
}
