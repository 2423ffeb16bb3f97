import { posix } from 'node:path';
import { statementsOf } from './statements';

/** One thing that a project's CI does. */
export interface Step {
  /** One statement of shell, or with `isName` only the name of an action, a workflow or a hook. */
  line: string;
  isName?: boolean;
  /** A hook that is given only some of the files. */
  isNarrowed?: boolean;
  /** An action or a hook that gives its tool other files, rules or packages. */
  hasOptions?: boolean;
  /** What an action is given, as `name=value` for each value. */
  inputs?: string[];
  /** An action that is told at which figure to fail. */
  hasLimit?: boolean;
  /** The version of its tool that a hook or an environment is pinned to. */
  version?: string;
  /** Only some of its job's runs have it. */
  isSometimes?: boolean;
  /** It starts a tool whose own file gives the steps. */
  isReplaced?: boolean;
  /** The script that the statement is a part of. */
  script?: string;
  /** That script as it is written, which is the same for each form that a matrix gives it. */
  source?: string;
  cwd: string;
  /** The file that says so. */
  origin: string;
  /** What that file calls the step, and its job. */
  title?: string;
  job?: string;
  /** Where the file has another word for a job. */
  jobWord?: 'environment' | 'session' | 'hook';
  /** The variables that are set for it and not for all of CI, each with the values that it takes. */
  variables?: [string, string[]][];
  /** The same for those that are set for all of its file. */
  shared?: [string, string[]][];
  /** Its job is seldom there to judge a change: it never fetches the project, follows a merge or works for other jobs. */
  mayOnlyServe?: boolean;
  /** Nothing says that its job is there for a toolchain or a set-up of its own. */
  isPlainJob?: boolean;
  /** Its job has built or set up the project before it. */
  followsBuild?: boolean;
  /** What its job has that this machine may lack, as in "It needs …". */
  needs?: string;
  /** All that is written of the servers that its job has started, and the commands that did so. */
  services?: string;
  startedBy?: string[];
}

/** Stands for what is worked out only as CI runs. A line with a variable in it is never run. */
export const UNKNOWN = '$_';

/** The text as the user is shown it. */
export const withGaps = (text: string): string => text.replaceAll(UNKNOWN, '…');

/** The name of the one step that stands for a file of a service whose format is not read. */
export const UNREAD_CI = 'all that it runs';

/** With such a value, a compiler fails on what it would only warn of. */
export const IS_STRICT = /(?:-D ?|--deny[ =])warnings|-Werror/;

/** The names of steps that stand for a whole job, and for a whole script, in which no check can be pointed to. */
export const WHOLE_JOB = 'the whole job';
export const WHOLE_STEP = 'the whole step';

export const SERVICES = 'the services that its job starts';

export const NIGHTLY = 'a nightly or beta toolchain';

export const OTHER_SYSTEM = 'another operating system';

/** The same for all the steps of one job. */
export const jobOf = ({ origin, job }: Step): string => `${origin}\0${job}`;

/** The same for one statement in one folder, whichever job has it. One with a variable means what its script has set. */
export const statementOf = ({ cwd, line, script }: Step): string =>
  `${cwd}\0${line}\0${/\$\{?[a-z]/.test(line) ? script : ''}`;

/** The same for all the statements of one step, in all of its forms. */
export const textOf = ({ source, script, line }: Step): string => source ?? script ?? line;

/** The commands of a script that must pass, each with the folder that it runs in. */
export function stepsOfScript(script: string, common: Omit<Step, 'line'>): Step[] {
  const folders = [common.cwd];
  return statementsOf(script).flatMap((line) => {
    const cwd = posix.join(folders.at(-1) ?? '.', '.').replace(/\/$/, '');
    const subshell = /^\((?!\()(.*)\)$/s.exec(line)?.[1];
    if (subshell) return stepsOfScript(subshell, { script, ...common, cwd });
    const target = /^(?:cd|pushd) ["']?([^"'\s]+)["']?(?: *(?:>|\|\|).*)?$/.exec(line)?.[1];
    if (target === '-' || /^popd\b/.test(line)) folders.splice(Math.max(1, folders.length - 1));
    else if (target) folders.push(posix.join(cwd, target));
    else return [{ script, ...common, line, cwd }];
    return [];
  });
}
