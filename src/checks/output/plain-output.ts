import { clip } from '../../ecosystems/shared/text';
import type { Mask } from '../../workspace/masking';
import { Screen } from './screen';

const QUIET_MS = 1500;
const LONGEST_LINE = 4000;
const LONGEST_PROMPT = 200;
const LONGEST_KEY_LINES = 200;
const ASKS = /\?|[^%][:>\])$#]\s*$|\b(?:press|enter|type|password|continue|confirm|choose|select|y\/n)\b/i;
const REPORTS_PROGRESS = /\.py(?:::| [.sxXFE]*$)|^test \S+ .*\.\.\. $|\) \.\.\. $|\d%|\d+\/\d+/;

interface Listener {
  onLines(lines: string[]): void;
  onPrompt(prompt: string | null): void;
}

/** Makes plain, masked lines of a command's output, and notices when it waits for an answer. */
export class PlainOutput {
  private readonly screen = new Screen();
  private openKey: string[] = [];
  private isPrompting = false;
  private readonly quiet = setTimeout(() => this.onQuiet(), QUIET_MS).unref();

  constructor(
    private readonly mask: Mask,
    private readonly listener: Listener,
  ) {}

  write(data: string): void {
    this.quiet.refresh();
    this.withdrawPrompt();
    this.publish(this.screen.write(data));
  }

  end(): void {
    clearTimeout(this.quiet);
    this.withdrawPrompt();
    this.publish(this.screen.end(), true);
  }

  private onQuiet(): void {
    this.publish(this.screen.settle());
    const line = clip(this.mask(this.screen.currentLine), LONGEST_PROMPT);
    if (!ASKS.test(line) || REPORTS_PROGRESS.test(line)) return;
    this.isPrompting = true;
    this.listener.onPrompt(line.trim());
  }

  private withdrawPrompt(): void {
    if (this.isPrompting) this.listener.onPrompt(null);
    this.isPrompting = false;
  }

  /** Only whole lines and whole private keys are masked, so that no chunk border can split a secret. */
  private publish(released: string[], isLast = false): void {
    const lines = this.openKey.length ? [...this.openKey, ...released] : released;
    const border = lines.findLastIndex((line) => line.includes('PRIVATE KEY'));
    const isOpen = /-----BEGIN (?!.*-----END )/.test(lines[border] ?? '') && lines.length - border < LONGEST_KEY_LINES;
    this.openKey = isOpen && !isLast ? lines.splice(border) : [];
    if (!lines.length) return;
    const masked = this.mask(lines.join('\n')).split('\n');
    this.listener.onLines(masked.map((line) => clip(line.trimEnd(), LONGEST_LINE)));
  }
}
