import type { Tool } from './findings';
import { eslint } from './linters/eslint';
import { fileLineColumn } from './linters/file-line-column';
import { formatters } from './linters/formatters';
import { goCompiler } from './linters/go-compiler';
import { javac } from './linters/javac';
import { mypy } from './linters/mypy';
import { ruff } from './linters/ruff';
import { rustc } from './linters/rustc';
import { tsc } from './linters/tsc';
import { cargo } from './runners/cargo';
import { go } from './runners/go';
import { gradle } from './runners/gradle';
import { jest } from './runners/jest';
import { maven } from './runners/maven';
import { mocha } from './runners/mocha';
import { nodeTest } from './runners/node-test';
import { pytest } from './runners/pytest';
import { tap } from './runners/tap';
import { unittest } from './runners/unittest';
import { vitest } from './runners/vitest';

/** Any check's output may hold that of any of these. */
export const TOOLS: readonly Tool[] = [
  ...[nodeTest, tap, jest, vitest, mocha, pytest, unittest, go, cargo, maven, gradle],
  ...[eslint, tsc, ruff, mypy, rustc, goCompiler, javac, formatters, fileLineColumn],
];
