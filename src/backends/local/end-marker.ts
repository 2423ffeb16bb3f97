/** ASCII's record separator: rare in output, so that next to nothing is ever held back. */
const EDGE = '\x1e';

/**
 * Runs its arguments, prints a marker with their exit code, and stays until it is killed. Were it to exit, the pty
 * would close and could lose the end of the output. It outlives a Ctrl+C or a `kill 0` meant for the command.
 */
export function markingScript(tag: string): string {
  return `trap : INT QUIT TERM; "$@"; code=$?; printf '\\036${tag}%03d' $code && kill -s STOP $$; exit $code`;
}

/**
 * The same without a pty. `cat` puts both streams into one real pipe, in their order: Node's own are sockets, which
 * `>/dev/stderr` cannot open. It ends with the last process that writes.
 */
export function pipingScript(tag: string): string {
  const marked = `trap : INT QUIT TERM; "$@"; printf '\\036${tag}%03d' $?`;
  return `trap : INT QUIT TERM; { ${marked}; } 2>&1 | { trap '' INT QUIT TERM; exec cat; }`;
}

/** Separates output from the marker, which may arrive in pieces. */
export class EndMarker {
  exitCode: number | undefined;
  private held = '';
  private readonly start: string;

  constructor(tag: string) {
    this.start = EDGE + tag;
  }

  /** The part of `data` that is the command's own output. */
  filter(data: string): string {
    if (this.exitCode !== undefined) return '';
    const text = this.release() + data;
    const found = text.indexOf(this.start);
    const at = found >= 0 ? found : text.lastIndexOf(EDGE);
    if (at < 0 || (found < 0 && !this.start.startsWith(text.slice(at)))) return text;
    const code = text.slice(at + this.start.length, at + this.start.length + 3);
    if (code.length === 3) this.exitCode = Number(code);
    else this.held = text.slice(at);
    return text.slice(0, at);
  }

  /** What was held back in case it began the marker. */
  release(): string {
    const { held } = this;
    this.held = '';
    return held;
  }
}
