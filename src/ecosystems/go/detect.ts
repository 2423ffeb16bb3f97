import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Candidate, Hints } from '../detection';
import type { Folder } from '../folder';
import { optionalUnless } from '../shared/offered';
import { isOnPath } from '../shared/on-path';
import { GOLANGCI_FILES } from './golangci-lint';

const NEVER_BUILT = /^\/\/ ?(?:go:|\+)build (?:tools|ignore)\b/m;

export async function detect(folder: Folder, hints: Hints): Promise<Candidate[]> {
  // `./...` stops at the edge of a module, so a workspace's modules are named one by one.
  const modules = await modulesOf(folder);
  const patterns = (modules.length ? modules : ['.']).map(
    (name) => `${name.replace(/^(?![./])/, './').replace(/\/$/, '')}/...`,
  );
  const packages = patterns.map((pattern) => quote(pattern, LOCAL_SHELL)).join(' ');
  const sources = (await folder.ownFiles()).filter((file) => file.endsWith('.go'));
  const isUntested = folder.path !== '.' && sources.length > 0 && !sources.some((file) => file.endsWith('_test.go'));
  // Go's commands fail where a module only pins the versions of tools.
  if (isUntested && sources.length === 1 && NEVER_BUILT.test(await folder.text(...sources))) return [];
  const isLinted = (await Promise.all(folder.lineage().map((place) => place.find(...GOLANGCI_FILES)))).some(Boolean);
  const found: Candidate[] = [
    { name: 'test', kind: 'test', command: `go test -v -count=1 ${packages}`, optional: isUntested },
    // golangci-lint vets too, with the project's own exceptions. Without tests, only this compiles the code.
    {
      name: 'vet',
      kind: 'lint',
      command: `go vet ${packages}`,
      optional: isLinted && !isUntested,
      isGuess: true,
    },
  ];
  if (LOCAL_SHELL === 'sh')
    found.push({ name: 'format', kind: 'lint', command: '! gofmt -l . | grep .', optional: true });
  return [...found, await golangci(folder, packages, isLinted, hints)];
}

async function golangci(
  folder: Folder,
  packages: string,
  isConfigured: boolean,
  { env = process.env }: Hints,
): Promise<Candidate> {
  const isModuleTool = /^(?:tool)?\s+\S+\/cmd\/golangci-lint$/m.test(await folder.text('go.mod'));
  // With its usual limits, fixing one issue would bring another into view.
  const run = `golangci-lint run --max-issues-per-linter=0 --max-same-issues=0 ${packages}`;
  const check = { name: 'lint', kind: 'lint', command: isModuleTool ? `go tool ${run}` : run } as const;
  if (isConfigured && (await folder.root.find('.custom-gcl.yml', '.custom-gcl.yaml'))) {
    const reason = 'It has plug-ins, and so runs only as the program that `golangci-lint custom` builds.';
    return { ...check, optional: true, leftOut: { what: 'golangci-lint', reason } };
  }
  return {
    ...check,
    ...optionalUnless(isConfigured, 'golangci-lint', !isModuleTool && !isOnPath('golangci-lint', env)),
  };
}

export async function holds(parent: Folder, child: Folder): Promise<boolean> {
  return (await modulesOf(parent)).some((name) => parent.at(name).path.replace(/\/$/, '') === child.path);
}

async function modulesOf(folder: Folder): Promise<string[]> {
  const uses = (await folder.text('go.work')).replace(/\/\/.*/g, '').matchAll(/^\s*use\s*(?:\(([^)]*)\)|(\S+))/gm);
  return [...uses].flatMap(([, many, one]) => (many ?? one)?.match(/[^\s"]+/g) ?? []);
}
