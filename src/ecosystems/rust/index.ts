import { join } from 'node:path';
import type { Ecosystem } from '../ecosystem';
import { lockedPackages } from '../shared/data-files';
import { cargo } from './cargo';
import { detect, holds } from './detect';
import { languages } from './language';
import { needsFetching } from './manifest';
import { rustc } from './rustc';
import { rustfmt } from './rustfmt';
import { versions } from './versions';

export const rust: Ecosystem = {
  name: 'rust',
  languages,
  markers: ['Cargo.toml'],
  nightly: /[@"]nightly|toolchain@(?:clippy|miri)|(?:default|override set) \$?(?:nightly|beta)/,
  detect,
  holds,
  paths: {
    tests: [/tests?\.rs|.*_(?:tests?|spec)\.rs/],
    manifests: [/cargo\.(?:toml|lock)/],
    config: [/\.?(?:rustfmt|clippy|nextest)\.toml|rust-toolchain(?:\.toml)?|build\.rs/],
    configFolders: [/\.cargo/],
  },
  tools: [cargo, rustc, rustfmt],
  commands: {
    programs: /cargo/,
    builds: ({ program, args }) => program === 'cargo' && args[0] === 'build',
    onlyLook: /cargo tree/,
  },
  dependencies: {
    vendored: ['.cargo/registry'],
    sources: ({ env, home }) =>
      ['registry/src', 'git/checkouts'].map((folder) => ({
        path: join(env.CARGO_HOME || join(home, '.cargo'), folder),
      })),
    setup: async (folder) => (needsFetching(await folder.text('Cargo.lock')) ? ['cargo fetch --locked'] : []),
    fallbackSetup: [{ file: 'Cargo.lock', line: 'cargo fetch --locked' }],
    programFolders: { onMachine: ['/root/.cargo/bin'] },
    installs: [[/^cargo (?:add|remove|update|fetch|generate-lockfile)\b/, ['Cargo.toml', 'Cargo.lock']]],
    declaredIn: /Cargo\.toml|rust-toolchain(?:\.toml)?/,
    lockFiles: { 'Cargo.lock': lockedPackages },
    missingTool: /no such (?:sub)?command: `(\w+)`|'cargo-(\w+)' is not installed/,
    complaints: [
      [/rustup could not choose a version of \w+ to run/, 'No Rust toolchain is chosen. Run `rustup default stable`'],
    ],
  },
  versions,
  stack: {
    frames: [/^\s*--> (.+):(\d+):(\d+)$/, /(?:panicked|as expected) at (?:'.*', )?(.+\.rs):(\d+):(\d+)/],
    foreign: /^\s*at .*\/rustc\/|^\s+\d+: (?:core|std|__rustc|<fn\(\))/,
  },
};
