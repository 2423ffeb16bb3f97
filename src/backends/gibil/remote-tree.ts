import { archiveOf, type Content } from './archive';
import { fileSignature } from './local-tree';
import { packPaths, sh, unpackRecords, type Remote } from './remote';

/** Turns paths into sorted records of `stamp<tab>path`. Those that do not exist drop out. */
const STAMP = `sort -zu | xargs -0r stat --printf '%f %s %i %y %z\\t%n\\0' -- 2>/dev/null | sort -z`;
const PATHS = 'cut -zf2-';
const HASH = 'xargs -0r sha256sum -z -- 2>/dev/null';
const INSTALLED = ['node_modules', '.venv', '__pycache__'].map((name) => `-x ${name}`).join(' ');
/** An empty repository of our own lets git apply the ignore files without touching the project's folder. */
const EVERY_FILE = `{ git --git-dir="$own/git" --work-tree=. ls-files -oz --exclude-standard ${INSTALLED}
  ${PATHS} "$own/mirrored"; } | ${STAMP}`;

/** The project's folder on the VM. The file `mirrored` there holds the stamps of what we sent. */
export class RemoteTree {
  constructor(
    private readonly remote: Remote,
    private readonly root: string,
  ) {}

  /** The signatures of the files that an earlier run or a clone left there. */
  async inventory(): Promise<Map<string, string>> {
    await this.remote.script(`mkdir -p ${sh(this.root)}`);
    const stamps = await this.records(`
      [ -e "$own/git" ] || git init -q --bare "$own/git" || exit
      [ -e "$own/mirrored" ] || { [ ! -e .git ] || git ls-files -z; } | ${STAMP} >"$own/mirrored"
      ${PATHS} "$own/mirrored" | ${STAMP} >"$own/now"; mv "$own/now" "$own/mirrored"; cat "$own/mirrored"`);
    if (!stamps.length) return new Map();
    const hashes = hashesOf(await this.records(`${PATHS} "$own/mirrored" | ${HASH}; true`));
    return new Map(
      stamps.map((record) => {
        const path = record.slice(record.indexOf('\t') + 1);
        const mode = parseInt(record, 16);
        const isFile = (mode & 0o170000) === 0o100000;
        return [path, isFile ? fileSignature(hashes.get(path) ?? '', (mode & 0o100) !== 0) : ''];
      }),
    );
  }

  /** The files that we sent and that a command has since changed or deleted. */
  drifted(): Promise<string[]> {
    return this.records(`${PATHS} "$own/mirrored" | ${STAMP} | comm -z -23 "$own/mirrored" - | ${PATHS}`);
  }

  /**
   * Returns once a new version of any of these would get a later second than it has. Some caches take a
   * file for unchanged while its size and its time in whole seconds are the same.
   */
  async outwait(paths: readonly string[]): Promise<void> {
    if (!paths.length) return;
    // The clock that stamps files runs a little behind.
    await this.script(
      `newest=$(xargs -0r stat -c %Y -- 2>/dev/null | sort -n | tail -1)
      while [ "$newest" = "$(date +%s)" ] || [ "$newest" = "$(date -d '0.02 seconds ago' +%s)" ]; do sleep 0.05; done`,
      packPaths(paths),
    );
  }

  async remove(paths: readonly string[]): Promise<void> {
    await this.script(
      `cat >"$own/gone"; xargs -0r rm -rf -- <"$own/gone" || exit
      xargs -0r dirname -z -- <"$own/gone" | sort -zru | xargs -0r rmdir -p -- 2>/dev/null; true`,
      packPaths(paths),
    );
  }

  /** Files get the time of their arrival, so that build tools see them as new. */
  async write(entries: ReadonlyMap<string, Content>): Promise<void> {
    await this.script('tar -xmf - --no-same-owner', archiveOf(entries));
  }

  /** Takes the mirrored files as they now are, and these beside them, as the state that `drifted` compares with. */
  async record(added: readonly string[]): Promise<void> {
    await this.script(
      `{ cat; ${PATHS} "$own/mirrored"; } | ${STAMP} >"$own/now" && mv "$own/now" "$own/mirrored"`,
      packPaths(added),
    );
  }

  async read(path: string): Promise<Uint8Array | null> {
    const reply = await this.script(`[ ! -f ${sh(`./${path}`)} ] || { printf +; cat ${sh(`./${path}`)}; }`);
    return reply.length ? reply.subarray(1) : null;
  }

  /** Reads and removes a file, by its absolute path. */
  async take(file: string): Promise<Uint8Array | null> {
    const reply = await this.script(`[ ! -f ${sh(file)} ] || { printf +; cat ${sh(file)}; rm -f ${sh(file)}; }`);
    return reply.length ? reply.subarray(1) : null;
  }

  async hash(paths: readonly string[]): Promise<Map<string, string>> {
    return hashesOf(await this.records(`${HASH}; true`, packPaths(paths)));
  }

  /** Notes the state of every file that is not ignored, under a name. */
  async snapshot(name: string): Promise<void> {
    await this.script(`${EVERY_FILE} >"$own/snapshot-${name}"`);
  }

  changedSince(name: string): Promise<string[]> {
    return this.records(`${EVERY_FILE} | sort -z - "$own/snapshot-${name}" | uniq -zu | ${PATHS} | sort -zu`);
  }

  /** A small note that outlasts the run, for the next one on a kept VM. */
  async note(name: string, text?: string): Promise<string> {
    const write = text === undefined ? '' : `printf %s ${sh(text)} >"$own/${name}";`;
    return (await this.script(`${write} cat "$own/${name}" 2>/dev/null; true`)).toString();
  }

  private async records(script: string, input?: Uint8Array): Promise<string[]> {
    return unpackRecords(await this.script(script, input));
  }

  private script(script: string, input?: Uint8Array): Promise<Buffer> {
    const start = `export LC_ALL=C; own=${sh(this.remote.scratch)}; cd ${sh(this.root)} || exit`;
    return this.remote.script(`${start}\n${script}`, input);
  }
}

function hashesOf(records: readonly string[]): Map<string, string> {
  return new Map(records.map((record) => [record.slice(66), record.slice(0, 64)]));
}
