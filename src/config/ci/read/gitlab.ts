import type { Folder } from '../../../ecosystems/folder';
import { type Fields, fieldsOf, itemsOf, readYaml, stringsOf } from '../../../ecosystems/shared/data-files';
import { type Step, stepsOfScript, UNREAD_CI } from './step';

const FILE = '.gitlab-ci.yml';
/** Ways to include jobs that are written somewhere else. */
const FOREIGN = ['project', 'remote', 'template', 'component'];
const DEEPEST_EXTENDS = 10;

/** The jobs that must pass, from the file and the project's own files that it includes. */
export async function gitlabSteps(root: Folder): Promise<Step[]> {
  const own = await readYaml(root, FILE);
  const included = itemsOf(own.include).flatMap((item) => stringsOf(fieldsOf(item).local ?? item));
  const parts = await Promise.all(included.map((file) => readYaml(root, file.replace(/^\//, ''))));
  const all = Object.assign({}, ...parts, own) as Fields;
  const whole = (name: string, depth = 0): Fields => {
    const job = fieldsOf(all[name]);
    const bases = depth < DEEPEST_EXTENDS ? stringsOf(job.extends).map((base) => whole(base, depth + 1)) : [];
    return Object.assign({}, ...bases, job) as Fields;
  };
  const isIncomplete = itemsOf(own.include).some(
    (item) => /^https?:/.test(stringsOf(item).join()) || FOREIGN.some((key) => key in fieldsOf(item)),
  );
  const steps = Object.keys(all)
    .filter((name) => !name.startsWith('.'))
    .map((name): Fields => ({ services: all.services, ...fieldsOf(all.default), ...whole(name), name }))
    .filter((job) => job.script && job.when !== 'manual' && job.allow_failure !== true)
    .filter((job) => !job.environment && !job.release && stringsOf(job.only).join() !== 'tags')
    .flatMap((job) => {
      const script = stringsOf([job.before_script, job.script]).join('\n');
      const services = JSON.stringify(job.services);
      return stepsOfScript(script, { cwd: '.', origin: FILE, job: String(job.name), services });
    });
  return isIncomplete ? [...steps, { line: UNREAD_CI, isName: true, cwd: '.', origin: FILE }] : steps;
}
