// Follows the project's commands, through package scripts, make targets and shell scripts, to the files that they run.
import { posix } from 'node:path';
import type { Project } from '../config/project';
import { textOf } from '../patch/change';
import type { Workspace } from '../workspace/workspace';
import { makeRecipes, packageScripts, simpleCommands } from './command-lines';
import { baseName } from './path-kinds';

/** Paths and globs, relative to the workspace. */
interface CheckFiles {
  scripts: string[];
  /** Handed to a test runner by name. */
  tests: string[];
}

const WRAPPER =
  /^(?:\w+=.*|if|then|else|do|!|exec|env|time|timeout|\d+[smh]?|nice|cross-env|npx|bunx|uvx|c8|nyc|xvfb-run|call|-.*)$/;
const TWO_WORD_WRAPPER = /^(?:(?:uv|poetry|pipenv|pdm|hatch) run|(?:npm|pnpm|yarn|bundle) (?:exec|dlx))$/;
const INTERPRETER = /^(?:node|tsx|ts-node|deno|bun|python[\d.]*|py|coverage|ruby|perl|php|pwsh|powershell|java)$/;
const SHELL = /^(?:sh|bash|zsh|dash|source|\.)$/;
const TEST_RUNNER = /^(?:_?mocha|tape?|jest|vitest|ava|uvu|jasmine|pytest|unittest|bats)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all|concurrently|turbo|nx|lerna)$/;
const EVERY_PACKAGE = /^(?:turbo|nx|lerna|workspaces?|-r|--recursive|-ws?|--workspaces?|--filter|-F)$/;
const FOLDER_OPTION = /^(?:-C|--prefix|--dir|--cwd|--directory)$/;
const LOADING_OPTION =
  /^(?:-[crf]|--(?:config(?:-file)?|rcfile|require|import|(?:experimental-)?loader|(?:test-)?reporter|project|ignore-path|setup\w*))$/;
const SOURCE_OPTION = /^(?:--cov\w*|--include|--source|--collectCoverageFrom|--watch\S*|--ignore|--exclude)$/;
const FILE_NAME = /\.[a-z]\w*$|\.\{[\w,]+\}$/i;

export async function findCheckFiles(workspace: Workspace, project: Project): Promise<CheckFiles> {
  const found = { scripts: new Set<string>(), tests: new Set<string>() };
  const followed = new Set<string>();

  /** Undefined for what lies outside the workspace. */
  const locate = (cwd: string, word: string): Promise<string | undefined> =>
    workspace.resolve(posix.isAbsolute(word) ? word : posix.join(cwd, word)).catch(() => undefined);

  async function read(cwd: string, word: string): Promise<string> {
    const path = await locate(cwd, word);
    return path && (await workspace.stat(path))?.kind === 'file' ? textOf(await workspace.read(path)) : '';
  }

  async function add(kind: keyof CheckFiles, cwd: string, word: string | undefined): Promise<void> {
    const path = word && (await locate(cwd, word));
    if (!path) return;
    const info = await workspace.stat(path).catch(() => null);
    if (info ? info.kind === 'file' : FILE_NAME.test(path)) found[kind].add(path);
  }

  async function followLine(line: string, start: string): Promise<void> {
    if (followed.has(`${start}\0${line}`)) return;
    followed.add(`${start}\0${line}`);
    let cwd = start;
    for (const words of simpleCommands(line)) {
      if (words[0] === 'cd') cwd = /^[^$]+$/.test(words[1] ?? '') ? posix.join(cwd, words[1] ?? '') : cwd;
      else await followCommand(words, cwd);
    }
  }

  async function followCommand(words: string[], cwd: string): Promise<void> {
    const [first, ...rest] = words;
    if (!first) return;
    if (TWO_WORD_WRAPPER.test(`${first} ${rest[0]}`)) return followCommand(rest.slice(1), cwd);
    if (WRAPPER.test(first)) return followCommand(rest, cwd);
    const program = baseName(first).replace(/\.(exe|cmd)$/, '');
    const valuesOf = (option: RegExp): string[] => rest.filter((_, index) => option.test(rest[index - 1] ?? ''));
    const optionValues = (
      PACKAGE_MANAGER.test(program) ? [FOLDER_OPTION] : [LOADING_OPTION, SOURCE_OPTION, FOLDER_OPTION]
    ).flatMap(valuesOf);
    const operands = rest.filter((word) => !word.startsWith('-') && !optionValues.includes(word));
    const folder = posix.join(cwd, valuesOf(FOLDER_OPTION)[0] ?? '.');

    const onlyParses = program === 'node' && /^(-c|--check)$/.test(rest[0] ?? '');
    if (onlyParses) return;
    // To most programs `-c`, `-r` or `-f` is a switch, and what follows it is source.
    const loads = INTERPRETER.test(program) || TEST_RUNNER.test(program) || program === 'make';
    for (const word of valuesOf(LOADING_OPTION)) {
      const isConfig =
        /^--(config|rcfile|ignore-path)/.test(rest[rest.indexOf(word) - 1] ?? '') ||
        /config[^/]*$|rc(\.\w+)?$(?<!src)|\.(ini|toml)$/.test(word);
      if ((loads || isConfig) && !/\s/.test(word)) await add('scripts', cwd, word);
    }

    if (TEST_RUNNER.test(program) || rest.includes('--test')) {
      if (rest.some((word) => /doctest|related/i.test(word))) return;
      for (const word of operands) await add('tests', cwd, word.split('::')[0]);
    } else if (PACKAGE_MANAGER.test(program)) {
      const folders = words.some((word) => EVERY_PACKAGE.test(word)) ? await packageFolders() : [folder];
      for (const home of folders) {
        for (const script of packageScripts(await read(home, 'package.json'), operands)) await followLine(script, home);
      }
      if (program === 'bun')
        await add(
          'scripts',
          cwd,
          operands.find((word) => FILE_NAME.test(word)),
        );
      else if (/^(yarn|pnpm)$/.test(program)) await followCommand(rest, cwd);
    } else if (program === 'make') {
      const makefile = await read(folder, valuesOf(/^-f$/)[0] ?? 'Makefile');
      for (const recipe of makeRecipes(makefile, operands)) await followLine(recipe, folder);
    } else if (SHELL.test(program)) {
      const [inline] = valuesOf(/^-\w*c$/);
      await (inline ? followLine(inline, cwd) : followScript(operands[0], cwd, true));
    } else if (INTERPRETER.test(program)) {
      await followInterpreter(rest, operands, cwd);
    } else if (program === 'go' && operands[0] === 'run') {
      await add('scripts', cwd, operands[1]?.replace(/(?<!\.go)$/, '/*.go'));
    } else if (first.includes('/')) {
      await followScript(first, cwd, false);
    }
  }

  async function followInterpreter(words: string[], operands: string[], cwd: string): Promise<void> {
    const script = operands.find((word) => word !== 'run');
    const options = script ? words.slice(0, words.indexOf(script)) : words;
    if (!script || options.some((word) => /^(?:-[cep]|--eval)$/.test(word))) return;
    if (options.at(-1) !== '-m') {
      const hasExtension = FILE_NAME.test(script) || (await read(cwd, script));
      return add('scripts', cwd, hasExtension ? script : `${script}.js`);
    }
    for (const file of ['.py', '/__main__.py'].map((ending) => script.replaceAll('.', '/') + ending)) {
      await add('scripts', cwd, file);
    }
    await followCommand(words.slice(options.length), cwd);
  }

  async function followScript(word: string | undefined, cwd: string, isShell: boolean): Promise<void> {
    if (!word) return;
    await add('scripts', cwd, word);
    const text = await read(cwd, word);
    if (isShell || word.endsWith('.sh') || /^#!.*sh\b/.test(text)) await followLine(text, cwd);
  }

  async function packageFolders(): Promise<string[]> {
    return (await workspace.list())
      .filter((path) => baseName(path) === 'package.json')
      .map((path) => posix.dirname(path));
  }

  for (const { command, focus, fix, cwd } of project.checks) {
    for (const line of [command, focus, fix]) if (line) await followLine(line, cwd);
  }
  if (project.afterEdit) await followLine(project.afterEdit, '.');
  return { scripts: [...found.scripts], tests: [...found.tests] };
}
