import type { Ecosystem } from '../ecosystem';
import { ava } from './ava';
import { biome } from './biome';
import { bunTest } from './bun';
import { configs } from './configs';
import { dependencies } from './dependencies';
import { bestScript, detect, detectMembers, holds, lacks } from './detect';
import { eslint } from './eslint';
import { heading } from './headings';
import { jest } from './jest';
import { languages } from './language';
import { mocha } from './mocha';
import { nodeTest } from './node-test';
import { packageManagerOf, toolCommand } from './npm';
import { otherTools } from './other-tools';
import { packages } from './packages';
import { paths } from './paths';
import { playwright } from './playwright';
import { commands } from './programs';
import { stack } from './stack';
import { tap } from './tap';
import { tsc } from './tsc';
import { versions } from './versions';
import { vitest } from './vitest';

export const javascript: Ecosystem = {
  name: 'javascript',
  languages,
  markers: ['package.json'],
  detect,
  detectMembers,
  holds,
  lacks,
  coverageFloor: {
    files: /^(?:package\.json|\.(?:c8|nyc)rc(?:\.\w+)?|(?:jest|vite|vitest)\.config\.\w+)$/,
    isSet: /^\s*["']?(?:(?:coverageThreshold|thresholds)["']?:|check-coverage["']?: *true)/m,
    inCommand: /--coverage\b|^(?:c8|nyc) |--collect-?[cC]overage\b/m,
    inSettings: /\bcollectCoverage["']?: *true|\bcoverage: *\{[^}]*\benabled: *true/,
  },
  fetchesBrowser: /\b(?:playwright(?:-core)? install|puppeteer browsers install)(?!-)/,
  scriptCheck: (name, folder, survey) => bestScript([name], folder, survey),
  launch: async (program, folder) => toolCommand(await packageManagerOf(folder), program),
  paths,
  tools: [nodeTest, tap, jest, vitest, mocha, ava, bunTest, playwright, eslint, biome, tsc, ...otherTools],
  commands,
  configs,
  packages,
  dependencies,
  versions,
  stack,
  heading,
  noise:
    /^(?:npm (?:error|ERR!|notice) (?:code|path|command|workspace|location|Lifecycle|A complete log)|npm (?:notice|error$)|\s*ELIFECYCLE|error Command failed with exit|info Visit https|Node\.js v\d|> \S+@\S+ \S+)/,
};
