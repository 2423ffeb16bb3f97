// Puts a stand-in for gibil on a PATH. Its VMs are folders, and its commands are real. It needs bubblewrap.
import fs from 'node:fs';
import path from 'node:path';
import { makeFolder } from './folders';
import { Cloud } from './gibil-cloud.mjs';

/** For `requires()`. */
export const STAND_IN_NEEDS = 'bwrap --dev-bind / / script --version';

interface Options {
  /** Which of the documented shapes `create` and `list` reply in. */
  shape?: 1 | 2 | 3;
  /** How `vm_bash` replies: JSON with or without `stderr`, or plain text. */
  bash?: 'full' | 'no-stderr' | 'text';
  /** How the command line reports an error. */
  errors?: 'json' | 'no-exit-code' | 'stderr';
  /** The oldest MCP server has 5 tools, and none takes `server`. */
  tools?: 13 | 11 | 5;
  /** Whether `extend` adds to the time left or replaces it. */
  extend?: 'adds' | 'resets';
  /** How many commands a new VM answers before it is ready. */
  bootCommands?: number;
  /** How it then shows that it is. */
  readyBy?: 'marker' | 'cloud-init';
  tasksFail?: boolean;
  /** `vm_write` ends each file with a newline. */
  addsNewline?: boolean;
  /** These verbs fail; `create` does so after making the VM. */
  failing?: ('create' | 'destroy' | 'list' | 'extend')[];
  /** VMs of the user's that exist from the start. */
  existing?: string[];
}

export function standInGibil(options: Options = {}) {
  const folder = makeFolder({ 'options.json': JSON.stringify(options), 'calls.jsonl': '' });
  const cloud = new Cloud(folder);
  const program = path.join(import.meta.dirname, 'gibil-program.mjs');
  fs.mkdirSync(path.join(folder, 'bin'));
  const launcher = `#!/bin/sh\nexec '${process.execPath}' '${program}' '${folder}' "$@"\n`;
  fs.writeFileSync(path.join(folder, 'bin/gibil'), launcher, { mode: 0o755 });
  for (const name of options.existing ?? []) cloud.create({ name, ttl: 60 });
  return {
    env: { PATH: `${path.join(folder, 'bin')}${path.delimiter}${process.env.PATH}` },
    /** The names of the VMs that exist. */
    machines: (): string[] => cloud.names(),
    /** Each is `{ verb, words }` for the command line, or `{ verb, input }` for an MCP tool. */
    calls: () =>
      fs
        .readFileSync(path.join(folder, 'calls.jsonl'), 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    /** Where a path under /root on a VM really is. */
    pathOn: (name: string, file: string): string => path.join(cloud.folderOf(name), file),
    /** Makes a VM vanish, as when it expires. */
    lose: (name: string) => cloud.destroy(name),
    /** The next call of this tool is carried out, and then the MCP server dies, or its data is corrupted. A verb fails once. */
    sabotage: (how: 'crash' | 'corrupt' | 'fail', tool: string) =>
      fs.writeFileSync(path.join(folder, `${how}-${tool}`), ''),
    /** Calls of this verb do nothing until the returned function is called. */
    hold(verb: string) {
      const order = path.join(folder, `hold-${verb}`);
      fs.writeFileSync(order, '');
      return () => fs.rmSync(order, { force: true });
    },
    configure: (more: Options) =>
      fs.writeFileSync(path.join(folder, 'options.json'), JSON.stringify({ ...options, ...more })),
  };
}
