import { LOCAL_SHELL, quote } from '../../shell/shell';
import type { Candidate } from '../detection';
import type { Folder } from '../folder';

export async function detect(folder: Folder): Promise<Candidate[]> {
  // `./...` stops at the edge of a module, so a workspace's modules are named one by one.
  const modules = await modulesOf(folder);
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
}

export async function holds(parent: Folder, child: Folder): Promise<boolean> {
  return (await modulesOf(parent)).some((name) => parent.at(name).path.replace(/\/$/, '') === child.path);
}

async function modulesOf(folder: Folder): Promise<string[]> {
  const uses = (await folder.text('go.work')).replace(/\/\/.*/g, '').matchAll(/^\s*use\s*(?:\(([^)]*)\)|(\S+))/gm);
  return [...uses].flatMap(([, many, one]) => (many ?? one)?.match(/[^\s"]+/g) ?? []);
}
