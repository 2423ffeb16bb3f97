// Composer's scripts, and the programs that it installs.
import { parse } from 'jsonc-parser';
import { LOCAL_SHELL, asLine, quote } from '../../shell/shell';
import { operandIndexes, options, valuesOf } from '../../shell/words';
import type { Call, ScriptCall, ScriptRun } from '../call';
import type { Folder } from '../folder';

interface Manifest {
  scripts: Map<string, string[]>;
  packages: string[];
  binFolder: string;
}

const TAKES_VALUE = options('-d --working-dir --timeout');
/** The package that brings each program. */
const PACKAGES: Record<string, RegExp | undefined> = {
  phpunit: /^phpunit\/phpunit$/,
  'simple-phpunit': /^symfony\/phpunit-bridge$/,
  pest: /^pestphp\/pest$/,
  phpstan: /^phpstan\/phpstan$|\/larastan$/,
  psalm: /^vimeo\/psalm$/,
  'php-cs-fixer': /^friendsofphp\/php-cs-fixer$|^php-cs-fixer\/shim$/,
  phpcs: /\/php_codesniffer$|coding-standards?$/,
  pint: /^laravel\/pint$/,
};

export async function readManifest(folder: Folder): Promise<Manifest> {
  const json = parse(await folder.text('composer.json')) as
    Partial<Record<string, Record<string, unknown>>> | undefined;
  const lines = (script: unknown): string[] => [script].flat().filter((line) => typeof line === 'string');
  const [bin, vendor] = ['bin-dir', 'vendor-dir'].map((key) =>
    lines(json?.config?.[key]).find((it) => /^[\w./-]+$/.test(it)),
  );
  return {
    scripts: new Map(Object.entries(json?.scripts ?? {}).map(([name, script]) => [name, lines(script)])),
    packages: Object.keys({ ...json?.require, ...json?.['require-dev'] }),
    binFolder: bin ?? `${vendor ?? 'vendor'}/bin`,
  };
}

/** The path of a program that the project installs, or would. */
export async function ownProgram(program: string, folder: Folder): Promise<string | undefined> {
  const { packages, binFolder } = await readManifest(folder);
  const usual = `${binFolder}/${program}`;
  const isDeclared = packages.some((name) => PACKAGES[program]?.test(name)) || (await folder.find(usual));
  // Tools are often installed apart, or by PHIVE as one file each.
  const apart = ['tools', `tools/${program}`, `vendor-bin/${program}`].map((home) => `${home}/vendor/bin/${program}`);
  const path = isDeclared
    ? usual
    : ((await folder.find(`${usual}.phar`, ...apart)) ??
      ((await folder.file(`tools/${program}`)) && `tools/${program}`));
  return path?.replaceAll('/', LOCAL_SHELL === 'cmd' ? '\\' : '/');
}

/** As root Composer would ask whether to go on, and it stops any script after five minutes. */
export const scriptCommand = (name: string): string =>
  `composer run-script --no-interaction --timeout=0 ${quote(name, LOCAL_SHELL)}`;

/** A line of a script as a shell would need it. Empty for one that calls PHP code. */
async function asShellLine(line: string, folder: Folder): Promise<string> {
  if (/^[\w\\]+(?:::\w+|\\\w+Command)$/.test(line)) return '';
  const [, name, rest = ''] = /^@(\S+)(.*)/s.exec(line) ?? [];
  if (name === 'putenv') return `export${rest}`;
  if (name && name !== 'php') return name === 'composer' ? name + rest : scriptCommand(name) + (rest && ` --${rest}`);
  // After `@php`, a bare name is looked for among the project's programs.
  const bare = name === 'php' && /^ (\w[\w-]*)(?: |$)/.exec(rest)?.[1];
  const isProgram = bare && (await ownProgram(bare, folder));
  const plain = isProgram ? rest.trim() : line.replace(/^@/, '');
  const [program = ''] = /^[\w-]+(?= |$)/.exec(plain) ?? [];
  return program ? ((await ownProgram(program, folder)) ?? program) + plain.slice(program.length) : plain;
}

function scriptNamedBy(args: readonly string[]): { name: string; rest: string[] } {
  const operands = operandIndexes(args, TAKES_VALUE);
  const index = operands.find((at, nth) => nth > 0 || !/^run(?:-script)?$/.test(args[at] ?? '')) ?? args.length;
  const after = args.slice(index + 1);
  // Options before a `--` are Composer's own.
  const dashes = after.includes('--') ? after.indexOf('--') : after.length;
  const rest = after.filter((word, at) => at > dashes || !word.startsWith('-'));
  return { name: args[index] ?? '', rest };
}

export async function scriptsRunBy({ program, args, folder: start }: Call): Promise<ScriptRun[] | undefined> {
  if (!/^composer(?:\.phar)?$/.test(program)) return undefined;
  const folder = start.at(valuesOf(args, options('-d --working-dir'))[0] ?? '.');
  const { name, rest } = scriptNamedBy(args);
  const passed = rest.length ? ` ${asLine(rest)}` : '';
  if (name === 'exec') return [{ name: '', line: passed, folder }];
  const lines = (await readManifest(folder)).scripts.get(name);
  if (!lines) return undefined;
  // Every command of a script is given the arguments.
  const runs = lines.map(async (line) => ({
    name,
    folder,
    line: await asShellLine(withArguments(line, passed), folder),
  }));
  return (await Promise.all(runs)).filter(({ line }) => line);
}

function withArguments(line: string, passed: string): string {
  if (/^@putenv |^\S+::\w+$|@no_additional_args/.test(line)) return line.replace(/ ?@no_additional_args/, '');
  return line.includes('@additional_args') ? line.replace(/ ?@additional_args/, () => passed) : line + passed;
}

export async function scriptCalledBy(words: readonly string[], folder: Folder): Promise<ScriptCall | undefined> {
  if (words[0] !== 'composer' || words.some((word) => /^(?:-d|--working-dir)/.test(word))) return undefined;
  const { name, rest } = scriptNamedBy(words.slice(1));
  const script = (await readManifest(folder)).scripts.get(name.replace(/['"]/g, '')) ?? [];
  const [only, ...others] = script.filter((line) => !line.endsWith('::disableProcessTimeout'));
  const line = only && !others.length && !only.includes('additional_args') && (await asShellLine(only, folder));
  if (!line) return undefined;
  return {
    line: [line, ...rest].join(' '),
    prepared: false,
    withArguments: (command, more) => `${command}${words.includes('--') ? '' : ' --'} ${more}`,
    outside: (own) => own,
  };
}
