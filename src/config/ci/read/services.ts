// The servers that a job starts for its steps: which they are, where they listen and how they are started.
import type { Call } from '../../../ecosystems/call';
import type { Folder } from '../../../ecosystems/folder';
import { lineOf } from '../../../ecosystems/shared/calls';
import { type Fields, fieldsOf, readYaml, stringsOf } from '../../../ecosystems/shared/data-files';
import { groupBy } from '../../../events/group-by';
import { operandsOf, options, valuesOf } from '../../../shell/words';
import { KNOWN_SERVERS } from '../../servers';
import { jobOf, OTHER_SYSTEM, SERVICES, type Step, stepsOfScript } from './step';
import { callsOfStep } from './step-calls';

const COMPOSE_FILE = /(?:^|\/)(?:docker-)?compose\.ya?ml$/;
const COMPOSE = /^docker[ -]compose /;
const STARTS =
  /^(?:docker[ -]compose (?:.* )?(?:up|run|start)|docker (?:container )?run (?:.* )?(?:-[it]*d[it]*|--detach)|systemctl start|service \S+ start|redis-server (?!--version)\S*) /;
const IN_BACKGROUND = /[^&]&$/;
const TAKES_VALUE = options('-[fpeuvw] --file --profile --project-name --env --env-file --name');

export const startsServices = (action: string): boolean =>
  /compose/.test(action.replace('composer', '')) || KNOWN_SERVERS.some(({ sign }) => sign.test(action));

/** Each step from the one that starts a server on is taken to need it. */
export async function withServices(steps: readonly Step[], root: Folder): Promise<Step[]> {
  const jobs = [...groupBy(steps, jobOf).values()].map(async (job) => {
    const starts = await Promise.all(job.map((step) => startOf(step, root)));
    let { services } = job[0]!;
    let startedBy: string[] = [];
    return job.flatMap((step, index) => {
      // The runs without that server test something too.
      const start = step.isSometimes ? undefined : starts[index];
      if (start) [services, startedBy] = [`${services ?? ''}\n${start.text}`, startedBy.concat(start.command ?? [])];
      // Nothing waits for it, so it checks nothing.
      if (IN_BACKGROUND.test(step.line)) return [];
      if (services === undefined || step.needs === OTHER_SYSTEM) return step;
      const served = { ...step, services, startedBy, needs: SERVICES };
      return [served, ...(start?.inside ?? []).flatMap((script) => stepsOfScript(script, served))];
    });
  });
  return (await Promise.all(jobs)).flat();
}

interface Start {
  /** All that is written of the servers. */
  text: string;
  command?: string;
  /** What is run in one of the containers. */
  inside?: string[];
}

async function startOf({ line, isName, script = '', cwd }: Step, root: Folder): Promise<Start | undefined> {
  if (isName && !startsServices(line)) return undefined;
  if (isName) return { text: /compose/.test(line) ? JSON.stringify(await containersOf(root)) : line };
  if (IN_BACKGROUND.test(line)) return { text: script, command: line };
  const calls = await callsOfStep({ line: line.replace(/^sudo /, ''), cwd }, root);
  const call = calls.find((it) => STARTS.test(lineOf(it)));
  if (!call) return undefined;
  const command = line.replace(/ \|\|.*/s, '');
  return COMPOSE.test(lineOf(call)) ? ofCompose(call, command) : { text: lineOf(call), command };
}

async function ofCompose({ args, folder }: Call, command: string): Promise<Start> {
  const containers = await containersOf(folder, valuesOf(args, /^(?:-f|--file)$/));
  const [verb, ...names] = operandsOf(args, TAKES_VALUE).filter((word) => word !== 'compose');
  if (verb === 'run') {
    const { command: own } = fieldsOf(containers[names[0] ?? '']);
    return { text: JSON.stringify(containers), inside: names[1] ? [] : [stringsOf(own).join(' ')] };
  }
  const chosen = Object.entries(containers).filter(([name]) => names.includes(name));
  return { text: JSON.stringify(chosen.length ? chosen : containers), command };
}

async function containersOf(folder: Folder, given: string[] = []): Promise<Fields> {
  const found = (await folder.list()).filter((file) => COMPOSE_FILE.test(file));
  const nearest = found.sort((a, b) => a.length - b.length);
  return fieldsOf((await readYaml(folder, ...given, ...nearest)).services);
}
