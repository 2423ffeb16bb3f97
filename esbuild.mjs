import { cpSync, rmSync } from 'node:fs';
import { build, context } from 'esbuild';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');
const common = { bundle: true, minify: !debug, sourcemap: debug, outdir: 'dist', logLevel: 'warning' };
const node = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };
const banner = { js: "import { createRequire as _cr } from 'node:module'; const require = _cr(import.meta.url);" };

// The sandbox runtime looks for these beside its bundle. Without the last it runs `npm root -g` for every command.
const SANDBOX_HELPERS = ['seccomp/x64', 'seccomp/arm64', 'java-proxy-agent/srt-proxy-agent.jar'];

/** Keeps the editor's code out of its entry, so that starting VS Code parses none of it. */
const appLoadedApart = {
  name: 'app-loaded-apart',
  setup: (bundler) => bundler.onResolve({ filter: /^\.\/editor\/app$/ }, () => ({ path: './app.cjs', external: true })),
};

const bundles = [
  {
    ...node,
    entryPoints: { cli: 'src/cli/main.ts' },
    format: 'esm',
    // Split, so that an SDK is not even parsed until a run needs it.
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    external: ['node-pty'],
    banner,
  },
  // `.mjs`, and whole in one file, because the editor starts it too, from a package without the chunks.
  {
    ...node,
    entryPoints: { sandbox: 'src/backends/sandbox/child.ts' },
    format: 'esm',
    outExtension: { '.js': '.mjs' },
    banner,
  },
  {
    ...node,
    entryPoints: { extension: 'src/extension.ts' },
    plugins: [appLoadedApart],
    // Only `require` can find the module `vscode`.
    supported: { 'dynamic-import': false },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
  },
  {
    ...node,
    // Through `require`: as a plain entry point, esbuild would use zod, which lazy modules share, before it is set up.
    stdin: { contents: "module.exports = require('./src/editor/app');", resolveDir: '.' },
    outdir: undefined,
    outfile: 'dist/app.cjs',
    format: 'cjs',
    external: ['node-pty', 'vscode'],
  },
  {
    ...common,
    entryPoints: { panel: 'src/webview/main.tsx' },
    format: 'iife',
    target: 'es2022',
    loader: { '.ttf': 'file' },
  },
];

rmSync('dist', { recursive: true, force: true });
for (const helper of SANDBOX_HELPERS) {
  cpSync(`node_modules/@anthropic-ai/sandbox-runtime/vendor/${helper}`, `dist/vendor/${helper}`, { recursive: true });
}
cpSync('node_modules/@anthropic-ai/sandbox-runtime/LICENSE', 'dist/vendor/LICENSE');
if (watch) for (const bundle of bundles) await (await context(bundle)).watch();
else await Promise.all(bundles.map((bundle) => build(bundle)));
