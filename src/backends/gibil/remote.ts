import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { messageOf, UserError } from '../../events/errors';
import { quote } from '../../shell/shell';
import { sha256 } from '../../workspace/hash';
import { isListed } from './cli';
import { CALL_TIMEOUT_MS, type GibilTools } from './mcp';

/** gibil states no size limits, so every request and reply stays small. */
const UPLOAD_CHARACTERS = 48 * 1024;
const DOWNLOAD_BYTES = 18 * 1024;
const CALLS_AT_ONCE = 4;
const RETRY_PAUSES_MS = [100, 1000, 4000];

/** The VM is gone or cannot be reached. */
export class LostMachineError extends UserError {}

export const sh = (word: string): string => quote(word, 'sh');
export const newTag = (): string => randomBytes(8).toString('hex');
export const packPaths = (paths: Iterable<string>): Buffer => Buffer.from([...paths].map((it) => `${it}\0`).join(''));
export const unpackRecords = (output: Buffer): string[] => output.toString().split('\0').filter(Boolean);

/** Runs our own scripts on a VM, with exact bytes in and out, whatever shape gibil gives its replies. */
export class Remote {
  /** `scratch` is a folder of ours on the VM. */
  constructor(
    readonly name: string,
    readonly scratch: string,
    private readonly tools: GibilTools,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Gives the script's output. After trouble with the connection it runs again, so it must bear repeating. */
  async script(script: string, input?: Uint8Array): Promise<Buffer> {
    const { code, output } = await this.persist(() => this.exchange(script, input));
    if (code === 0) return output;
    throw new UserError(
      `A step failed on the VM ${this.name}: ${output.toString().trim().slice(-400) || `exit ${code}`}`,
    );
  }

  /** Starts a command that outlasts the call. It too may be started twice. */
  async start(command: string): Promise<void> {
    await this.persist(() => this.bash(command, { background: true }));
  }

  private async persist<T>(work: () => Promise<T>): Promise<T> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await work();
      } catch (error) {
        const pause = RETRY_PAUSES_MS[attempt];
        if (pause === undefined || !(await isListed(this.name, this.env))) {
          throw new LostMachineError(`The VM ${this.name} was lost (${messageOf(error).slice(0, 300)}).`);
        }
        await sleep(pause);
      }
    }
  }

  private async exchange(script: string, input?: Uint8Array): Promise<{ code: number; output: Buffer }> {
    const folder = sh(`${this.scratch}/call-${newTag()}`);
    const receive = await this.upload(input ?? new Uint8Array());
    const first = await this.page(
      `mkdir -p ${folder} && cd ${folder} && ${receive} || exit
      bash -c ${sh(script)} <in >out 2>errors; code=$?
      if [ $code = 0 ]; then gzip -1 <out; else gzip <errors; fi >reply; size=$(wc -c <reply)`,
      0,
      `[ $size -gt ${DOWNLOAD_BYTES} ] || rm -rf ${folder}`,
    );
    const offsets = Array.from(
      { length: Math.ceil(first.size / DOWNLOAD_BYTES) - 1 },
      (_, n) => (n + 1) * DOWNLOAD_BYTES,
    );
    const rest = await inParallel(offsets, (offset) => this.page(`cd ${folder} || exit; code=0 size=0`, offset));
    if (rest.length) await this.bash(`rm -rf ${folder}`);
    const output = await promisify(gunzip)(Buffer.concat([first, ...rest].map((page) => page.bytes)));
    return { code: first.code, output };
  }

  /** Returns the shell words that put the bytes, once verified, in the file `in`. */
  private async upload(bytes: Uint8Array): Promise<string> {
    const packed = await promisify(gzip)(bytes);
    const encoded = packed.toString('base64');
    const verify = `base64 -di >in.gz && sha256sum in.gz | grep -q ${sha256(packed)} && gunzip in.gz`;
    if (encoded.length <= UPLOAD_CHARACTERS / 2) return `echo ${encoded} | ${verify}`;
    const folder = `${this.scratch}/upload-${newTag()}`;
    await this.bash(`mkdir -p ${sh(folder)}`);
    const starts = Array.from(
      { length: Math.ceil(encoded.length / UPLOAD_CHARACTERS) },
      (_, n) => n * UPLOAD_CHARACTERS,
    );
    await inParallel(starts, (start) =>
      this.tools.call('vm_write', {
        server: this.name,
        path: `${folder}/${String(start).padStart(12, '0')}`,
        content: encoded.slice(start, start + UPLOAD_CHARACTERS),
      }),
    );
    return `cat ${sh(folder)}/* | ${verify} && rm -r ${sh(folder)}`;
  }

  /** Prints part of the file `reply` between markers, in characters that no JSON encoder escapes. */
  private async page(
    before: string,
    offset: number,
    after = '',
  ): Promise<{ code: number; size: number; bytes: Buffer }> {
    const tag = newTag();
    const part = `tail -c +${offset + 1} reply | head -c ${DOWNLOAD_BYTES} | base64 -w0 | tr -- +/ -_ | tr -d =`;
    const reply = await this.bash(`${before}\necho "${tag}:$code:$size:$(${part}):${tag}"\n${after}`);
    const [, code, size, encoded] = new RegExp(`${tag}:(\\d+):(\\d+):([\\w-]*):${tag}`).exec(reply) ?? [];
    if (encoded === undefined) throw new Error(`its reply was incomplete: ${reply}`);
    const bytes = Buffer.from(encoded, 'base64url');
    return { code: Number(code), size: Number(size), bytes };
  }

  private bash(command: string, more: { background?: boolean } = {}): Promise<string> {
    const input = { server: this.name, command, working_dir: '/root', timeout_ms: CALL_TIMEOUT_MS, ...more };
    return this.tools.call('vm_bash', input);
  }
}

async function inParallel<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += CALLS_AT_ONCE) {
    results.push(...(await Promise.all(items.slice(start, start + CALLS_AT_ONCE).map(work))));
  }
  return results;
}
