import type { Folder } from '../../../ecosystems/folder';
import { type Fields, fieldsOf, itemsOf, readYaml, stringsOf } from '../../../ecosystems/shared/data-files';
import { OTHER_SYSTEM, type Step, stepsOfScript, UNKNOWN, UNREAD_CI } from './step';

const FILE = '.circleci/config.yml';
const PARAMETER = /<<\s*(?:parameters\.)?([\w.-]+)\s*>>/g;
const SHIPS = /release|deploy|publish/i;
const DEEPEST = 5;
/** Commands that call each other multiply. */
const MOST_LISTS = 2000;

/** The file's own jobs. What an orb runs is written somewhere else. */
export async function circleSteps(root: Folder): Promise<Step[]> {
  if (!(await root.find(FILE))) return [];
  const { jobs, commands, orbs } = await readYaml(root, FILE);
  let left = MOST_LISTS;

  function stepsOf(steps: unknown, common: Omit<Step, 'line'>, given: Fields, depth = 0): Step[] {
    return itemsOf(depth < DEEPEST && left-- > 0 ? steps : []).flatMap((step) => {
      const [key, value] = Object.entries(fieldsOf(step))[0] ?? [String(step)];
      const own = fieldsOf(value);
      if (key === 'when' || key === 'unless')
        return stepsOf(own.steps, { ...common, isSometimes: true }, given, depth + 1);
      if (key !== 'run') return stepsOf(fieldsOf(fieldsOf(commands)[key]).steps, common, own, depth + 1);
      const filled = (text: string): string =>
        text.replace(PARAMETER, (_, name: string) => stringsOf(given[name])[0]?.replace(PARAMETER, '$$_') ?? UNKNOWN);
      const title = stringsOf(own.name)[0]?.replace(PARAMETER, '…');
      return stepsOfScript(filled(stringsOf(own.command ?? value).join()), { ...common, title });
    });
  }

  const steps = Object.entries(fieldsOf(jobs)).flatMap(([job, fields]) => {
    const { steps, docker, macos } = fieldsOf(fields);
    // The first image runs the steps, and any others are servers.
    const services = itemsOf(docker).length > 1 ? JSON.stringify(itemsOf(docker).slice(1)) : undefined;
    const common = { cwd: '.', origin: FILE, job, services, needs: macos ? OTHER_SYSTEM : undefined };
    return SHIPS.test(job) ? [] : stepsOf(steps, common, {});
  });
  const unread = { line: UNREAD_CI, isName: true, cwd: '.', origin: FILE, source: await root.text(FILE) };
  return orbs || !steps.length || left < 0 ? [...steps, unread] : steps;
}
