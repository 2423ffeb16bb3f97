import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Versions } from '../ecosystem';
import { type Place, ask, foldersUp, labelled } from '../shared/programs';

export const versions: Versions = {
  of: async (call, lookup) =>
    call.word === 'cargo' && !call.args[0]?.startsWith('+') ? [await lookup.ask(call, 'rustc', rustAt)] : [],
};

/** rustup installs or starts whatever a toolchain file names, so with one it is not asked. */
async function rustAt(file: string, place: Place): Promise<string | undefined> {
  if (place.env.RUSTUP_TOOLCHAIN !== place.ownEnv.RUSTUP_TOOLCHAIN) return undefined;
  const pin = foldersUp(place.cwd)
    .flatMap((folder) => ['rust-toolchain', 'rust-toolchain.toml'].map((name) => path.join(folder, name)))
    .find((one) => existsSync(one));
  if (pin) return undefined;
  const offline = { RUSTUP_AUTO_INSTALL: '0', RUSTUP_DIST_SERVER: 'file:///nowhere' };
  return labelled('rust', await ask(file, ['--version'], place, offline));
}
