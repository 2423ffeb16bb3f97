import * as z from 'zod/mini';

const about = <T extends z.ZodMiniType>(description: string, schema: T): T => schema.check(z.describe(description));
const optional = <T extends z.ZodMiniType>(description: string, schema: T): z.ZodMiniOptional<T> =>
  about(description, z.optional(schema));

export const text = z.string().check(
  z.regex(/\S/, 'must not be empty'),
  z.refine((value) => !value.includes('\0'), 'must not hold a NUL'),
);
export const texts = z.array(text);
// In JSON, the Windows path "src\test" holds a tab.
const line = text.check(
  z.refine((value) => !/\p{Cc}/u.test(value), 'holds a control character, such as \\t or \\n. Write a path with "/"'),
);
const inside = line.check(
  z.regex(/^(?!([\\/]|[A-Za-z]:[\\/]))(?!(.*[\\/])?\.\.([\\/]|$))/, 'must be a relative path, without ".."'),
);
const globs = z.array(
  inside.check(z.regex(/^(?!!(?!\())/, 'cannot start with "!", since a glob only adds to its list')),
);
const positive = z.number().check(z.positive());
// A timer longer than this would overflow and fire at once.
const WEEK_IN_MINUTES = 7 * 24 * 60;

const check = z.strictObject({
  name: about('Names the check in the panel, in reports and in --check.', line),
  kind: optional(
    'What the check does: test (the default), lint, typecheck or build.',
    z.enum(['test', 'lint', 'typecheck', 'build']),
  ),
  command: optional('The command line, for sh or on Windows for cmd. Give this or "task".', text),
  task: optional('The label of a VS Code task, such as "npm: test". Give this or "command".', text),
  cwd: optional('The folder to run in, relative to the workspace.', inside),
  env: optional(
    'Environment variables for the command. They can override the default CI=true.',
    z.record(z.string(), z.string()),
  ),
  focus: optional(
    'A command that runs only {tests}. Known runners get one by default; false turns that off.',
    z.union([z.string().check(z.regex(/\{tests\}/, 'must hold {tests}')), z.literal(false)]),
  ),
  fix: optional(
    'A command that repairs {files} without a model. Known linters get one by default; false turns that off.',
    z.union([text, z.literal(false)]),
  ),
  timeoutSeconds: optional('The check is stopped after this long.', positive.check(z.lte(WEEK_IN_MINUTES * 60))),
  when: optional(
    '"always" (the default), or "final" to run the check only once the others pass.',
    z.enum(['always', 'final']),
  ),
  heldOut: optional(
    "Globs of files to hide from the model, along with this check's output. The check becomes final.",
    globs,
  ),
  junit: optional('JUnit XML that the check writes: a file, a folder or a glob, relative to its cwd.', line),
  lcov: optional(
    'The coverage file that the check writes, relative to its cwd. Default: coverage/lcov.info or lcov.info.',
    line,
  ),
  pathMap: optional(
    'Maps paths in the output, such as those of a container, to workspace folders.',
    z.record(z.string(), inside),
  ),
});

const action = z.strictObject({
  name: about('The name by which the model asks for it.', line),
  command: about('The command line, for sh or on Windows for cmd.', text),
  description: optional('Tells the model when to use it.', text),
  cwd: optional('The folder to run in, relative to the workspace.', inside),
  writes: optional('Globs of what it generates. The model cannot edit those files itself.', globs),
});

/** `.fix-until-green.json`. The published JSON schema is generated from this. */
export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  extends: optional('Config files of this repository to build on, relative to this one.', z.union([text, texts])),
  checks: optional('The commands that must pass. Without this key they are detected.', z.array(check)),
  editable: optional('Globs of what the model may change. Default: all that is not protected.', globs),
  protected: optional('Globs to protect on top of tests, fixtures, snapshots, manifests and tool config.', globs),
  exclude: optional('Globs of files that are never read, searched or sent.', globs),
  sensitive: optional(
    'Globs where a change is marked for review. Default: paths that mention auth, payment, billing or privacy.',
    globs,
  ),
  flaky: optional('Names or ids of tests known to be flaky.', texts),
  pinned: optional('Files, folders or line ranges ("path:10-20") that the model always sees.', globs),
  afterEdit: optional('A command to run after each patch; {files} stands for the changed files.', text),
  actions: optional('Named commands that the model is told of, and may ask you to run.', z.array(action)),
  setup: optional(
    'A command that prepares a VM, or "" for none. Default: the install command for each lock file.',
    z.string(),
  ),
  budget: optional(
    'Where a run stops.',
    z.strictObject({
      iterations: optional('The most patches that the model may propose. Default: 8.', z.int().check(z.positive())),
      minutes: optional(
        'The most minutes of work, not counting waits for you. Default: 30.',
        positive.check(z.lte(WEEK_IN_MINUTES)),
      ),
      costUsd: optional(
        "The most USD to spend, up to the user's own maxCostUsd. Default: 2.",
        z.number().check(z.gte(0)),
      ),
    }),
  ),
});

export type Config = z.infer<typeof configSchema>;
export type CheckEntry = z.infer<typeof check>;
