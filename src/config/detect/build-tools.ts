import { MAKEFILES } from '../commands/makefile';
import type { Folder } from '../folder';
import { LOCAL_SHELL, quote } from '../shell';
import type { Candidate, Ecosystem } from './ecosystem';

export const go: Ecosystem = {
  name: 'go',
  manifests: ['go.mod', 'go.work'],
  async detect(folder) {
    // `./...` stops at the edge of a module, so a workspace's modules are named one by one.
    const uses = (await folder.text('go.work')).replace(/\/\/.*/g, '').matchAll(/^\s*use\s*(?:\(([^)]*)\)|(\S+))/gm);
    const modules = [...uses].flatMap(([, many, one]) => (many ?? one)?.match(/[^\s"]+/g) ?? []);
    const patterns = (modules.length ? modules : ['.']).map(
      (name) => `${name.replace(/^(?![./])/, './').replace(/\/$/, '')}/...`,
    );
    const packages = patterns.map((pattern) => quote(pattern, LOCAL_SHELL)).join(' ');
    const found: Candidate[] = [
      { name: 'test', kind: 'test', command: `go test -v -count=1 ${packages}` },
      { name: 'vet', kind: 'lint', command: `go vet ${packages}` },
    ];
    if (LOCAL_SHELL === 'sh')
      found.push({ name: 'format', kind: 'lint', command: '! gofmt -l . | grep .', optional: true });
    return found;
  },
};

export const cargo: Ecosystem = {
  name: 'cargo',
  manifests: ['Cargo.toml'],
  async detect(folder) {
    const manifest = await folder.text('Cargo.toml');
    const all = /^\[workspace[.\]]/m.test(manifest) ? ' --workspace' : '';
    const clippy = /lints\.clippy\]/.test(manifest) || (await folder.find('clippy.toml', '.clippy.toml'));
    const rustfmt = await folder.find('rustfmt.toml', '.rustfmt.toml');
    return [
      { name: 'test', kind: 'test', command: `cargo test${all} --no-fail-fast` },
      { name: 'lint', kind: 'lint', command: `cargo clippy${all} --all-targets`, optional: !clippy },
      { name: 'format', kind: 'lint', command: `cargo fmt${all && ' --all'} --check`, optional: !rustfmt },
    ];
  },
};

export const maven: Ecosystem = {
  name: 'maven',
  manifests: ['pom.xml'],
  async detect(folder) {
    const tool = (await wrapper(folder, 'mvnw', '.cmd')) ?? 'mvn';
    return [{ name: 'test', kind: 'test', command: `${tool} -B --fail-at-end test` }];
  },
};

export const gradle: Ecosystem = {
  name: 'gradle',
  manifests: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
  async detect(folder) {
    const tool = (await wrapper(folder, 'gradlew', '.bat')) ?? 'gradle';
    // Without cleanTest, tests whose inputs have not changed are called up to date and not run.
    const command = `${tool} cleanTest test --continue --no-build-cache --console=plain`;
    return [{ name: 'test', kind: 'test', command, junit: '**/build/test-results/test/*.xml' }];
  },
};

export const make: Ecosystem = {
  name: 'make',
  manifests: MAKEFILES,
  async detect(folder) {
    const rules = (await folder.text(...MAKEFILES)).match(/^\w[\w .-]*(?=::?(?![:=]))/gm) ?? [];
    const targets = new Set(rules.flatMap((rule) => rule.split(' ')));
    const roles = [
      { name: 'test', kind: 'test', names: ['test', 'tests', 'check'] },
      { name: 'lint', kind: 'lint', names: ['lint'] },
      { name: 'types', kind: 'typecheck', names: ['typecheck', 'type-check'] },
    ] as const;
    return roles.flatMap(({ name, kind, names }) => {
      const target = names.find((target) => targets.has(target));
      return target ? [{ name, kind, command: `make -k ${target}` }] : [];
    });
  },
};

/** The project's own launcher, here or further up. */
async function wrapper(folder: Folder, name: string, windowsEnding: string): Promise<string | undefined> {
  const file = LOCAL_SHELL === 'cmd' ? name + windowsEnding : name;
  for (const place of folder.lineage()) {
    if (!(await place.find(file))) continue;
    const way = `${folder.pathTo(place.path)}/${file}`;
    return LOCAL_SHELL === 'cmd' ? way.replaceAll('/', '\\') : way;
  }
  return undefined;
}
