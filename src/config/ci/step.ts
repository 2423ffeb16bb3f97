import { posix } from 'node:path';

/** One thing that a project's CI does. */
export interface Step {
  /** A line of shell, or with `isName` only the name of an action or a hook. */
  line: string;
  isName?: boolean;
  cwd: string;
  /** The file that says so. */
  origin: string;
  /** The name of its job. */
  job?: string;
  /** What its job has that this machine may lack, as in "It needs …". */
  needs?: string;
}

const STARTS_SERVICES = /\bdocker[ -](?:compose|run)\b|\bsystemctl start\b|[^&]&\s*$/m;
/** Nothing waits for it, or its failure is passed over. */
const MAY_FAIL = /(?:\|\|\s*(?:true|:|echo\b.*)|[^&]&)\s*$/;

export const SERVICES = 'the services that its job starts';

export const startsServices = (script: string): boolean => STARTS_SERVICES.test(script);

/** The commands of a script that must pass, each with the folder that it runs in. */
export function stepsOfScript(script: string, common: Omit<Step, 'line'>): Step[] {
  let { cwd } = common;
  const lines = script
    .replace(/<<-?\s*['"]?(\w+)['"]?[^]*?^\s*\1\s*$/gm, '')
    .replace(/\s*\\\n\s*/g, ' ')
    .replace(/\[\[[^]*?\]\]/g, 'true')
    .split('\n')
    .filter((line) => !MAY_FAIL.test(line))
    .flatMap((line) => (/["'(]/.test(line) ? line : line.split('&&')));
  return lines.flatMap((text) => {
    const line = text.trim();
    const target = /^(?:cd|pushd) ["']?([^"'\s;&]+)["']?$/.exec(line)?.[1];
    if (target) cwd = posix.join(cwd, target);
    return !line || target || line.startsWith('#')
      ? []
      : [{ ...common, line, cwd: posix.join(cwd, '.').replace(/\/$/, '') }];
  });
}
