import type { Folder } from '../../../ecosystems/folder';
import { fieldsOf, readToml, stringsOf } from '../../../ecosystems/shared/data-files';
import { asLine } from '../../../shell/shell';
import { type Step, UNKNOWN, WHOLE_JOB, stepsOfScript } from './step';

interface Environment {
  script: string;
  folder: string;
  /** The packages that it installs. */
  deps: string;
  variables: [string, string][];
}

interface Environments {
  origin: string;
  listed: string;
  /** The one that the others build on has no name. */
  scripts: Map<string, Environment>;
}

const USUAL_FACTOR = /\d|^(?:tests?|unit|cov\w*|nocov|linux|windows|macos|darwin)$/;

const OTHER_VERSIONS = /(?<![a-z])(?:min|low|old|dev|latest|main\b)/;

/** It lies in tox's own folder, and changes no result. */
const OWN_CACHE = /--cache[-_]dir[= ]"?\$_\S*/g;

const KNOWN: Record<string, string> = {
  toxinidir: '.',
  tox_root: '.',
  envpython: 'python',
  env_python: 'python',
  '/': '/',
};

/** The commands of the environments that `asked` names, and unless it names all that run, of those that tox runs by default. `passed` goes to the tests. */
export async function toxSteps(root: Folder, asked: string, namesAll: boolean, passed?: string): Promise<Step[]> {
  const { origin, scripts, ...own } = fromIni(await root.text('tox.ini')) ?? (await fromToml(root));
  const listed = namesAll ? asked : own.listed;
  const wanted = new Set(`${listed} ${asked}`.split(/[^\w.]+/));
  // A name is made of factors, each of which may be a choice: `docs-{build,doctests}`.
  const isWanted = (factor: string): boolean => factor.split(/[^\w.]+/).some((word) => word && wanted.has(word));
  const byFactor: string[] = asked.match(/(?<=(?:^| )-f )\w+/g) ?? [];
  const steps = [...scripts]
    .filter(
      ([name]) =>
        !name ||
        name.split('-').some((it) => byFactor.includes(it)) ||
        (name.match(/(?:\{[^}]*\}|[^-{])+/g) ?? []).every(isWanted),
    )
    .flatMap(([name, { script, folder, deps, variables: set }]) => {
      // The usual tests are often moved only to keep the sources off the path.
      const cwd = (name && withDefaults(folder)) || '.';
      const variables = set.flatMap(([key, value]): [string, string[]][] =>
        value.includes('{') ? [] : [[key, [value]]],
      );
      const own = new Map([...(scripts.get('')?.variables ?? []), ...set].filter(([, value]) => !value.includes('{')));
      const filled = script
        .replace(/\{env:(\w+)\}/g, (whole, key: string) => own.get(key) ?? whole)
        .replace(/\{posargs(?::[^{}]*)?\}/g, (whole) => (!name && passed) || whole);
      return stepsOfScript(withDefaults(filled).replace(OWN_CACHE, ''), {
        cwd,
        origin,
        variables,
        job: name || 'testenv',
        jobWord: 'environment',
      }).map((step) => ({ ...step, version: versionIn(deps, step.line) }));
    });
  // A factor after the Python's own, as in `py312-slim`, gives the same tests other packages.
  const factors = [...listed.matchAll(/\bpy(?:\w|\{[^}]*\})*\}?((?:-(?:\{[^}]*\}|\w+))+)/g)]
    .flatMap(([, rest = '']) => rest.match(/\w+/g) ?? [])
    .filter((factor) => !USUAL_FACTOR.test(factor) && ![...scripts.keys()].some((name) => name.includes(factor)));
  const whole = { line: WHOLE_JOB, isName: true, cwd: '.', origin, jobWord: 'environment' } as const;
  // So does an environment that has no commands of its own.
  const others = [...scripts].flatMap(([name, { script, deps }]) =>
    name &&
    !script.trim() &&
    (OTHER_VERSIONS.test(name) || (!/^py\d|^pypy|\{/.test(name) && /[=<]/.test(deps))) &&
    name.split('-').every(isWanted)
      ? name
      : [],
  );
  return [...steps, ...[...new Set([...factors, ...others])].map((job) => ({ ...whole, job }))];
}

function versionIn(deps: string, line: string): string | undefined {
  const program = /^(?:python -m )?([\w-]+)/.exec(line)?.[1];
  return program && new RegExp(String.raw`(?<![\w-])${program} *== *(\d[\d.]*\d)`).exec(deps)?.[1];
}

/** From the innermost braces out. */
function withDefaults(text: string): string {
  const next = text.replace(/\{env_?bin_?dir\}\//g, '').replace(/(?<!\$)\{([^{}]*)\}/g, (_, name: string) => {
    const given = /^(?:env:\w+:|posargs:?|tty:[^:]*:?)(.*)/s.exec(name)?.[1];
    return given ?? (Object.hasOwn(KNOWN, name) ? KNOWN[name]! : UNKNOWN);
  });
  return next === text ? text : withDefaults(next);
}

function fromIni(text: string): Environments | undefined {
  const sections = [...text.matchAll(/^\[(.+)\] *((?:\n(?!\[).*)*)/gm)];
  const written = (body: string, key: string): string =>
    new RegExp(`^${key} *=(.*(?:\\n(?:[ \\t].*)?$)*)`, 'm').exec(body)?.[1] ?? '';
  const bodyOf = (name: string): string => sections.find(([, title]) => title === name)?.[2] ?? '';
  // `{[base]commands}` stands for that value of another section.
  const valueOf = (body: string, key: string): string =>
    written(body, key).replace(/\{\[([^\]]+)\](\w+)\}/g, (_, name: string, other: string) =>
      written(bodyOf(name), other),
    );
  const scripts = new Map() as Environments['scripts'];
  for (const [, title = '', body = ''] of sections) {
    // A dash lets a command fail, and a factor such as `py312:` says where it applies.
    const lines = valueOf(body, 'commands').replace(/^\s*(?:-\s|;).*|^\s*[\w!,{}.-]+: /gm, '');
    const set = [...valueOf(body, 'set_?env').matchAll(/^\s*(\w+) *= *(.*?)\s*$/gm)];
    if (/^testenv(?::|$)/.test(title) && !/^true/i.test(valueOf(body, 'ignore_outcome').trim()))
      scripts.set(title.slice('testenv:'.length), {
        script: lines,
        deps: valueOf(body, 'deps'),
        folder: valueOf(body, 'change_?dir').trim(),
        variables: set.map(([, name = '', value = '']) => [name, value]),
      });
  }
  const listed = valueOf(bodyOf('tox'), 'env_?list');
  return scripts.size ? { origin: 'tox.ini', listed, scripts } : undefined;
}

const withoutIndent = (text: string): string =>
  text.replace(new RegExp(`^${/^ *(?=\[)/m.exec(text)?.[0] ?? ''}`, 'gm'), '');

async function fromToml(root: Folder): Promise<Environments> {
  const origin = (await root.find('tox.toml')) ?? 'pyproject.toml';
  const whole = await readToml(root, origin);
  const tox = origin === 'tox.toml' ? whole : fieldsOf(fieldsOf(whole.tool).tox);
  const legacy = fromIni(withoutIndent(stringsOf(tox.legacy_tox_ini).join()));
  if (legacy) return { ...legacy, origin };
  const scriptOf = (environment: unknown): Environment => {
    const { commands, deps, changedir, change_dir: folder = changedir, set_env: set } = fieldsOf(environment);
    const lines = Array.isArray(commands) ? commands : [];
    return {
      script: lines.map((words) => asLine(stringsOf(words))).join('\n'),
      folder: stringsOf(folder).join(),
      deps: stringsOf(deps).join(),
      variables: Object.entries(fieldsOf(set)).flatMap(([name, value]) =>
        typeof value === 'string' ? [[name, value]] : [],
      ),
    };
  };
  const environments = Object.entries({ '': tox.env_run_base, ...fieldsOf(tox.env) });
  const scripts = new Map(environments.map(([name, environment]) => [name, scriptOf(environment)]));
  return { origin, listed: stringsOf(tox.env_list).join(), scripts };
}
