import type { Folder } from '../../ecosystems/folder';
import { asLine } from '../../shell/shell';
import { type Step, UNKNOWN, stepsOfScript } from './step';
import { fieldsOf, readToml, stringsOf } from '../../ecosystems/shared/data-files';

interface Environments {
  origin: string;
  listed: string;
  /** Each one's commands. The one that the others build on has no name. */
  scripts: Map<string, string>;
}

/** The commands of the environments that tox runs by default, and of those that `asked` names. */
export async function toxSteps(root: Folder, asked: string): Promise<Step[]> {
  const { origin, listed, scripts } = fromIni(await root.text('tox.ini')) ?? (await fromToml(root));
  const wanted = new Set(`${listed} ${asked}`.split(/[^\w.]+/));
  // A name is made of factors, each of which may be a choice: `docs-{build,doctests}`.
  const isWanted = (factor: string): boolean => factor.split(/[^\w.]+/).some((word) => word && wanted.has(word));
  return [...scripts]
    .filter(([name]) => !name || (name.match(/(?:\{[^}]*\}|[^-{])+/g) ?? []).every(isWanted))
    .flatMap(([title, script]) => stepsOfScript(withDefaults(script), { cwd: '.', origin, title: title || 'tests' }));
}

const withDefaults = (script: string): string =>
  script
    .replace(/\{env:\w+:([^{}]*)\}/g, '$1')
    .replace(/\{posargs(?::([^{}]*))?\}/g, '$1')
    .replace(/\{(?:toxinidir|tox_root)\}/g, '.')
    .replace(/\{env_?python\}/g, 'python')
    .replace(/\{env_?bin_?dir\}\//g, '')
    .replace(/(?<!\$)\{[^{}]*\}/g, () => UNKNOWN);

function fromIni(text: string): Environments | undefined {
  const sections = [...text.matchAll(/^\[(.+)\] *((?:\n(?!\[).*)*)/gm)];
  const valueOf = (body: string, key: string): string =>
    new RegExp(`^${key} *=(.*(?:\\n(?:[ \\t].*)?$)*)`, 'm').exec(body)?.[1] ?? '';
  const scripts = new Map<string, string>();
  for (const [, title = '', body = ''] of sections) {
    // A dash lets a command fail, and a factor such as `py312:` says where it applies.
    const lines = valueOf(body, 'commands').replace(/^\s*-\s.*|^\s*[\w!,{}.-]+: /gm, '');
    if (/^testenv(?::|$)/.test(title) && !/^true/i.test(valueOf(body, 'ignore_outcome').trim()))
      scripts.set(title.slice('testenv:'.length), lines);
  }
  const listed = valueOf(sections.find(([, title]) => title === 'tox')?.[2] ?? '', 'env_?list');
  return scripts.size ? { origin: 'tox.ini', listed, scripts } : undefined;
}

async function fromToml(root: Folder): Promise<Environments> {
  const origin = (await root.find('tox.toml')) ?? 'pyproject.toml';
  const whole = await readToml(root, origin);
  const tox = origin === 'tox.toml' ? whole : fieldsOf(fieldsOf(whole.tool).tox);
  const legacy = fromIni(stringsOf(tox.legacy_tox_ini).join());
  if (legacy) return { ...legacy, origin };
  const scriptOf = (environment: unknown): string => {
    const { commands } = fieldsOf(environment);
    const lines = Array.isArray(commands) ? commands : [];
    return lines.map((words) => asLine(stringsOf(words))).join('\n');
  };
  const environments = Object.entries({ '': tox.env_run_base, ...fieldsOf(tox.env) });
  const scripts = new Map(environments.map(([name, environment]) => [name, scriptOf(environment)]));
  return { origin, listed: stringsOf(tox.env_list).join(), scripts };
}
