// Deno's code is JavaScript and TypeScript, so its languages and the names of its tests are in `javascript`.
import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Ecosystem } from '../ecosystem';
import { plainVersions } from '../shared/programs';
import { checkers } from './checkers';
import { denoTest } from './deno-test';
import { detect, holds } from './detect';
import { CONFIG_FILES, readConfig, scriptCalledBy, scriptsRunBy } from './tasks';

export const deno: Ecosystem = {
  name: 'deno',
  markers: CONFIG_FILES,
  detect,
  scriptCheck: async (name, folder) =>
    (await readConfig(folder)).tasks?.[name] ? `deno task ${quote(name, LOCAL_SHELL)}` : undefined,
  // Its runner finds the tests of the whole tree.
  holds,
  usesCodeOf: 'javascript',
  paths: { manifests: [/deno\.(?:jsonc?|lock)|import[-_]?map\.json/] },
  tools: [denoTest, ...checkers],
  commands: { programs: /deno/, scriptsRunBy, scriptCalledBy, subcommands: /deno (?:task|run)/, onlyLook: /deno info/ },
  dependencies: {
    installs: [[/^deno (?:install|add|remove)\b(?!.* (?:-g|--global)\b)/, ['deno.json', 'deno.jsonc', 'deno.lock']]],
    declaredIn: /deno\.jsonc?/,
    complaints: [
      [
        /JSR package manifest for .+ failed to load|Failed loading https:\S+ for package|Import 'https:\S+' failed[.:]\s+(?:\d: )?error sending/,
        'Deno could not fetch a dependency. Check the network, and run `deno install`',
      ],
    ],
  },
  versions: plainVersions('deno'),
  stack: { foreign: /^\s*at (?:.* \(|async )?(?:ext:|https:\/\/(?:jsr\.io|deno\.land)\/)/ },
};
