import { options } from '../../shell/words';
import type { Call, Commands } from '../call';
import { lineOf } from '../shared/calls';
import { withoutComments } from '../shared/settings-text';
import { asInScript, scriptCalledBy } from './npm';
import { scriptsRunBy } from './package-scripts';

export const SCRIPT_ENDINGS = ['js', 'cjs', 'mjs', 'ts', 'cts', 'mts', 'jsx', 'tsx'].flatMap((it) => [
  `.${it}`,
  `/index.${it}`,
]);

const DOTENV = options('-[efv] --file');
const NPX = options('-p --package --node-options');
const COVERAGE = options(`-[rxnieoc] --reporter --include --exclude --extension --require --src --config --nycrc-path
  --reports?-dir --temp-dir* --lines --branches --functions --statements`);

const BUILDER =
  /^(?:tsc|tsgo|babel|swc|rollup|rolldown|webpack|esbuild|tsup|tsdown|tshy|unbuild|microbundle|bunchee|pkgroll|coffee|nx|wireit|(?:vite|parcel|next|bun) build) (?!.*--noEmit)/;

async function builds(call: Call): Promise<boolean> {
  const line = lineOf(call);
  if (line !== 'tsc ') return BUILDER.test(line);
  return !/"noEmit"\s*:\s*true/.test(withoutComments(await call.folder.text('tsconfig.json')));
}

export const commands: Commands = {
  programs: /npm|npx|pnpm|yarn|bun|node/,
  wrappers: {
    'cross-env': options('-a'),
    'cross-env-shell': options('-a'),
    dotenv: DOTENV,
    'env-cmd': DOTENV,
    npx: NPX,
    bunx: NPX,
    pnpx: NPX,
    c8: COVERAGE,
    nyc: COVERAGE,
  },
  launchers: /cross-env|node|--experimental-.*|npx|--no-install|pnpm|yarn|bun|bunx/,
  interpreters: [
    {
      names: /^(?:node|nodejs|tsx|ts-node(?:-esm)?|babel-node|vite-node|esno|jiti|zx)$/,
      runsNoFile: options('-[cep] -pe --eval --print --check --test'),
      takesValue: options(`-[rCP] --require --import --loader --experimental-loader --conditions --title --config
      --test-reporter --test-global-setup --watch-path --allow-fs-*`),
      endings: SCRIPT_ENDINGS,
    },
    {
      names: /^(?:deno|bun)$/,
      runsNoFile: options('-[ep] --eval --print eval fmt lint check build task test install'),
      takesValue: options('-[rc] --preload --require --import --config --conditions'),
      endings: SCRIPT_ENDINGS,
    },
  ],
  codeFiles: /[cm]?[jt]sx?|coffee/,
  scriptsRunBy,
  dropsDashes: /^npm$/,
  scriptCalledBy,
  asInScript,
  builds,
  subcommands: /(?:npm|pnpm|yarn|bun) (?:run|exec)/,
  onlyLook: /(?:npm|pnpm|yarn) (?:ls|list|view|why)/,
};
