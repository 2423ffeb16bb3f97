import type { Candidate } from '../detection';
import type { Folder } from '../folder';

export async function detect(folder: Folder): Promise<Candidate[]> {
  const manifest = await folder.text('Cargo.toml');
  const all = /^\[workspace[.\]]/m.test(manifest) ? ' --workspace' : '';
  const clippy = /lints\.clippy\]/.test(manifest) || (await folder.find('clippy.toml', '.clippy.toml'));
  const rustfmt = await folder.find('rustfmt.toml', '.rustfmt.toml');
  return [
    { name: 'test', kind: 'test', command: `cargo test${all} --no-fail-fast` },
    { name: 'lint', kind: 'lint', command: `cargo clippy${all} --all-targets`, optional: !clippy },
    { name: 'format', kind: 'lint', command: `cargo fmt${all && ' --all'} --check`, optional: !rustfmt },
  ];
}
