import type { Folder } from '../../ecosystems/folder';
import { SERVICES, startsServices, type Step, stepsOfScript } from './step';
import { type Fields, fieldsOf, itemsOf, readYaml, stringsOf } from '../../ecosystems/shared/data-files';

const FOLDER = '.github/workflows';
const MOST_WORKFLOWS = 40;
const MOST_FORMS = 12;
const EXPRESSION = /\$\{\{\s*(.*?)\s*\}\}/g;
/** A job that is named only after shipping, and not after testing too. */
const SHIPS = /^(?!.*(?:test|lint|check|build)).*(?:release|deploy|publish|pages|production)/i;
const OTHER_SYSTEM = /^(?:windows|macos)/i;
const ONLY_SOMETIMES =
  /refs\/tags|== *'(?:Windows|macOS|windows|macos|schedule|release)|startsWith\([^)]*'(?:windows|macos)/;

/** What the workflows run for a push or a pull request. */
export async function githubSteps(root: Folder): Promise<Step[]> {
  const names = (await root.at(FOLDER).names()).filter((name) => /\.ya?ml$/.test(name)).sort();
  const files = names.slice(0, MOST_WORKFLOWS).map((name) => `${FOLDER}/${name}`);
  const workflows = new Map(await Promise.all(files.map(async (file) => [file, await readYaml(root, file)] as const)));
  const gates = new Set(files.filter((file) => judgesChanges(workflows.get(file)!.on)));
  const steps: Step[] = [];
  for (const origin of gates) {
    const workflow = workflows.get(origin) ?? {};
    for (const [name, given] of Object.entries(fieldsOf(workflow.jobs))) {
      const job = fieldsOf(given);
      if (!mustPass(job) || SHIPS.test(name)) continue;
      if (typeof job.uses === 'string' && job.uses.startsWith('./')) gates.add(job.uses.slice(2));
      if (!job.environment) steps.push(...stepsOfJob(job, workflow, origin).map((step) => ({ ...step, job: name })));
    }
  }
  return steps;
}

function judgesChanges(on: unknown): boolean {
  const triggers = typeof on === 'string' || Array.isArray(on) ? stringsOf(on) : Object.keys(fieldsOf(on));
  const push = fieldsOf(fieldsOf(on).push);
  const { types = 'synchronize' } = fieldsOf(fieldsOf(on).pull_request);
  return triggers.some(
    (trigger) =>
      trigger === 'merge_group' ||
      (trigger === 'push' && (!push.tags || push.branches)) ||
      (trigger === 'pull_request' && stringsOf(types).includes('synchronize')),
  );
}

function mustPass({ 'continue-on-error': mayFail, if: condition }: Fields): boolean {
  return mayFail !== true && !ONLY_SOMETIMES.test(stringsOf(condition).join());
}

function stepsOfJob(job: Fields, workflow: Fields, origin: string): Step[] {
  const steps = itemsOf(job.steps).map(fieldsOf).filter(mustPass);
  const runDefaults = { ...fieldsOf(fieldsOf(workflow.defaults).run), ...fieldsOf(fieldsOf(job.defaults).run) };
  const needs = needsOf(job, steps);
  return steps.flatMap((step) => {
    const variables = { ...fieldsOf(workflow.env), ...fieldsOf(job.env), ...fieldsOf(step.env) };
    const expand = (text: unknown): string[] => formsOf(stringsOf(text).join(), variables, fieldsOf(job.strategy));
    const folder = step['working-directory'] ?? fieldsOf(step.with)['working-directory'];
    return expand(folder ?? (step.run ? runDefaults['working-directory'] : '.')).flatMap((cwd) =>
      typeof step.uses === 'string'
        ? [{ line: step.uses.replace(/@.*/, ''), isName: true, cwd: cwd || '.', origin, needs }]
        : expand(step.run).flatMap((script) => stepsOfScript(script, { cwd: cwd || '.', origin, needs })),
    );
  });
}

function needsOf(job: Fields, steps: Fields[]): string | undefined {
  if (job.services || steps.some(({ run }) => startsServices(stringsOf(run).join()))) return SERVICES;
  if (stringsOf(job['runs-on']).some((system) => OTHER_SYSTEM.test(system))) return 'another operating system';
  const setUp = JSON.stringify(steps.map(({ uses, with: given }) => [uses, fieldsOf(given).toolchain]));
  return /[@"]nightly/.test(setUp) ? 'a nightly toolchain' : undefined;
}

/** The text for each value of the matrix that it names. An expression that is not a plain name stays as it is. */
function formsOf(text: string, variables: Fields, { matrix }: Fields): string[] {
  const valuesOf = (expression: string): string[] => {
    const [, scope, name = ''] = /^(env|matrix)\.([\w-]+)$/.exec(expression) ?? [];
    if (scope === 'env') return stringsOf(variables[name]);
    const rows = [matrix, ...itemsOf(fieldsOf(matrix).include)];
    if (scope === 'matrix') return rows.flatMap((row) => stringsOf(fieldsOf(row)[name]));
    return expression === 'github.workspace' ? ['.'] : [];
  };
  let forms = [text];
  for (const [whole, expression = ''] of text.matchAll(EXPRESSION)) {
    const values = valuesOf(expression);
    if (!values.length) continue;
    const next = forms.flatMap((form) => values.map((value) => form.replaceAll(whole, () => value)));
    forms = [...new Set(next)].slice(0, MOST_FORMS);
  }
  return forms;
}
