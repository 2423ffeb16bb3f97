import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build, context } from 'esbuild';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');
const common = { bundle: true, minify: !debug, sourcemap: debug, logLevel: 'warning' };
const node = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };
// CommonJS starts sooner than a module graph, and only `require` can find the module `vscode`.
const commonJs = { ...node, format: 'cjs', supported: { 'dynamic-import': false }, external: ['node-pty', 'vscode'] };

/**
 * Each is a file in dist/lib, so that it is not even parsed until a run needs it. Import from them by name: a default
 * import gets the whole module.
 */
const HEAVY_LIBRARIES = {
  anthropic: ['@anthropic-ai/sdk'],
  clouds: ['bedrock', 'vertex', 'foundry'].map((cloud) => `@anthropic-ai/${cloud}-sdk`),
  openai: ['openai'],
  undici: ['undici'],
  mcp: ['server/mcp', 'server/stdio', 'client/index', 'client/stdio'].map((at) => `@modelcontextprotocol/sdk/${at}.js`),
  re2: ['re2js'],
  tar: ['tar'],
  yaml: ['yaml'],
  xml: ['fast-xml-parser'],
  github: ['@octokit/rest'],
  gitlab: ['@gitbeaker/rest'],
};

/** Those that the ecosystems' languages name. Each is copied beside dist/lib/syntax.js. */
const GRAMMARS = ['javascript', 'typescript', 'tsx', 'python', 'go', 'rust', 'java', 'ruby', 'php', 'cpp', 'c-sharp'];
const TREE_SITTER = 'node_modules/@vscode/tree-sitter-wasm';

// The sandbox runtime looks for these beside its bundle. Without the last it runs `npm root -g` for every command.
const SANDBOX_HELPERS = ['seccomp/x64', 'seccomp/arm64', 'java-proxy-agent/srt-proxy-agent.jar'];

const loadedApart = new Map([
  ['./editor/app', './app.cjs'],
  ['./tree-sitter', './lib/syntax.js'],
  ...Object.entries(HEAVY_LIBRARIES).flatMap(([name, paths]) => paths.map((path) => [path, `./lib/${name}.js`])),
]);
const loadApart = {
  name: 'load-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ path }) =>
      loadedApart.has(path) ? { path: loadedApart.get(path), external: true } : undefined,
    ),
};

/** Compiles every function ahead, for src/cli/launch.ts. V8 takes bytecode only under the flags that saved it. */
const saveBytecode = {
  name: 'save-bytecode',
  setup: ({ onEnd, initialOptions: { outfile } }) =>
    onEnd(({ errors }) => {
      if (errors.length) return;
      setFlagsFromString('--no-lazy');
      const script = new Script(readFileSync(outfile, 'utf8'));
      setFlagsFromString('--lazy');
      writeFileSync(`${outfile}.${process.version}-${process.platform}-${process.arch}`, script.createCachedData());
    }),
};

const from = (contents) => ({ stdin: { contents, resolveDir: '.' } });
const ours = { ...commonJs, plugins: [loadApart] };

const bundles = [
  // Through `require`: as a plain entry point, esbuild would use zod, which lazy modules share, before it is set up.
  {
    ...commonJs,
    ...from("require('./src/cli/main');"),
    plugins: [loadApart, saveBytecode],
    banner: { js: "(function (require) { 'use strict';" },
    footer: { js: '})' },
    outfile: 'dist/main.js',
  },
  { ...ours, ...from("module.exports = require('./src/editor/app');"), outfile: 'dist/app.cjs' },
  { ...commonJs, entryPoints: ['src/cli/launch.ts'], outfile: 'dist/cli.js' },
  { ...commonJs, entryPoints: ['src/backends/local/windows-host.ts'], outfile: 'dist/windows-host.js' },
  { ...ours, entryPoints: ['src/extension.ts'], outfile: 'dist/extension.cjs' },
  ...Object.entries(HEAVY_LIBRARIES).map(([name, paths]) => ({
    ...commonJs,
    ...from(paths.map((path) => `export * from '${path}';`).join('')),
    outfile: `dist/lib/${name}.js`,
  })),
  {
    ...commonJs,
    // Its `import()` must stay one, as it stands where the library has a `require` of its own, not yet set.
    supported: {},
    entryPoints: ['src/syntax/tree-sitter.ts'],
    define: { 'import.meta.dirname': '__dirname', 'import.meta.filename': '__filename' },
    outfile: 'dist/lib/syntax.js',
  },
  {
    ...node,
    entryPoints: ['src/backends/sandbox/child.ts'],
    format: 'esm',
    outfile: 'dist/sandbox.mjs',
    banner: { js: "import { createRequire as _cr } from 'node:module'; const require = _cr(import.meta.url);" },
  },
  {
    ...common,
    entryPoints: ['src/webview/main.tsx'],
    format: 'iife',
    target: 'es2022',
    outfile: 'dist/panel.js',
    loader: { '.ttf': 'file' },
  },
];

rmSync('dist', { recursive: true, force: true });
for (const helper of SANDBOX_HELPERS) {
  cpSync(`node_modules/@anthropic-ai/sandbox-runtime/vendor/${helper}`, `dist/vendor/${helper}`, { recursive: true });
}
cpSync('node_modules/@anthropic-ai/sandbox-runtime/LICENSE', 'dist/vendor/LICENSE');
for (const file of ['tree-sitter', ...GRAMMARS.map((name) => `tree-sitter-${name}`)]) {
  cpSync(`${TREE_SITTER}/wasm/${file}.wasm`, `dist/lib/${file}.wasm`);
}
cpSync(`${TREE_SITTER}/LICENSE`, 'dist/lib/tree-sitter.LICENSE');
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
if (watch) for (const bundle of bundles) await (await context(bundle)).watch();
else await Promise.all(bundles.map((bundle) => build(bundle)));
