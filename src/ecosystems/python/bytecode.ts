import { lstat, readdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';

/** Each interpreter, and pytest, keeps a copy of its own: `calc.cpython-312.pyc`, `calc.cpython-312-pytest-9.0.pyc`. */
export async function removeBytecode(root: string, file: string): Promise<boolean> {
  const { dir, name, ext } = path.parse(path.join(root, file));
  if (ext !== '.py') return true;
  // Apple's Python has a prefix built in.
  const prefixes = [process.env.PYTHONPYCACHEPREFIX, path.join(homedir(), 'Library/Caches/com.apple.python')];
  const mirrored = dir.slice(path.parse(dir).root.length);
  const folders = [
    path.join(dir, '__pycache__'),
    ...prefixes.flatMap((prefix) => (prefix ? path.resolve(root, prefix, mirrored) : [])),
  ];
  let isClear = true;
  for (const folder of folders) {
    // A link could lead anywhere.
    if (!(await lstat(folder).catch(() => undefined))?.isDirectory()) continue;
    const copies = (await readdir(folder).catch(() => [])).filter(
      (it) => it.startsWith(`${name}.`) && it.endsWith('.pyc'),
    );
    for (const copy of copies) await rm(path.join(folder, copy), { force: true }).catch(() => (isClear = false));
  }
  return isClear;
}
