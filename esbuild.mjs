import { rmSync } from 'node:fs';
import { build, context } from 'esbuild';

const watch = process.argv.includes('--watch');
const common = { bundle: true, minify: !watch, sourcemap: watch, outdir: 'dist', logLevel: 'warning' };
const node = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

const bundles = [
  {
    ...node,
    entryPoints: { cli: 'src/cli/main.ts' },
    format: 'esm',
    // Split, so that an SDK is not even parsed until a run needs it.
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    external: ['node-pty'],
    banner: { js: "import { createRequire as _cr } from 'node:module'; const require = _cr(import.meta.url);" },
  },
  {
    ...node,
    entryPoints: { extension: 'src/extension.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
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
if (watch) for (const bundle of bundles) await (await context(bundle)).watch();
else await Promise.all(bundles.map((bundle) => build(bundle)));
