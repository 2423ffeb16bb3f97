import * as vscode from 'vscode';
import type { Outcome, RunEvent } from '../../events/events';
import { OUTCOME_LABELS, describeCheck, formatDuration } from '../../events/wording';
import { PRODUCT } from '../names';
import type { RunController } from './controller';

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };
const OUTCOME_STYLES: Partial<Record<Outcome, keyof typeof STYLES>> = { green: 'green', fixed: 'green', error: 'red' };
const CLEAR = '\x1b[2J\x1b[3J\x1b[H';

/** Shows a run's commands live, and gives them the terminal's keyboard and size. Closing it stops the run. */
export class RunTerminal implements vscode.Disposable {
  private readonly written = new vscode.EventEmitter<string>();
  private terminal: vscode.Terminal | undefined;
  /** What was written before the editor had opened the terminal. */
  private backlog: string[] | undefined;
  private size: vscode.TerminalDimensions | undefined;
  private atLineStart = true;

  constructor(private readonly runs: RunController) {
    runs.onDidStart(() => {
      this.show(true);
      this.write(CLEAR);
      this.atLineStart = true;
    });
    runs.onEvent((event) => this.render(event));
  }

  show(preserveFocus = false): void {
    this.terminal ??= this.create();
    this.terminal.show(preserveFocus);
  }

  dispose(): void {
    this.terminal?.dispose();
  }

  private create(): vscode.Terminal {
    this.backlog = [];
    const pty: vscode.Pseudoterminal = {
      onDidWrite: this.written.event,
      open: (size) => {
        this.written.fire(this.backlog?.join('') ?? '');
        this.backlog = undefined;
        this.resize(size);
      },
      setDimensions: (size) => this.resize(size),
      handleInput: (data) => this.runs.run?.write(data),
      close: () => {
        this.terminal = this.backlog = undefined;
        void this.runs.stop();
      },
    };
    return vscode.window.createTerminal({
      name: PRODUCT,
      pty,
      iconPath: new vscode.ThemeIcon('beaker'),
      isTransient: true,
    });
  }

  private resize(size = this.size): void {
    this.size = size;
    if (size) this.runs.run?.resize(size.columns, size.rows);
  }

  private render(event: RunEvent): void {
    switch (event.type) {
      case 'output':
        return this.write(event.data);
      case 'check-started':
      case 'command-started': {
        this.resize();
        const name = event.attempt ? `${event.name} (attempt ${event.attempt})` : event.name;
        if (name === event.command) return this.writeLine(styled('bold', `$ ${name}`));
        return this.writeLine(`${styled('bold', name)} ${styled('dim', `$ ${event.command}`)}`);
      }
      case 'check-finished': {
        const { report } = event;
        const passed = report.status === 'passed';
        const result = styled(
          passed ? 'green' : 'red',
          `${passed ? '✓' : '✗'} ${report.name}: ${describeCheck(report)}`,
        );
        return this.writeLine(`${result} ${styled('dim', formatDuration(report.durationMs))}\r\n`);
      }
      case 'input-wanted':
        if (event.prompt !== null) this.terminal?.show(true);
        return;
      case 'run-finished': {
        const outcome = styled(OUTCOME_STYLES[event.outcome] ?? 'yellow', OUTCOME_LABELS[event.outcome]);
        return this.writeLine(`${outcome} ${styled('dim', event.reason)}`);
      }
    }
  }

  private writeLine(line: string): void {
    this.write(`${this.atLineStart ? '' : '\r\n'}${line}\r\n`);
  }

  private write(data: string): void {
    this.atLineStart = data.endsWith('\n');
    if (this.backlog) this.backlog.push(data);
    else this.written.fire(data);
  }
}

function styled(style: keyof typeof STYLES, text: string): string {
  return `\x1b[0;${STYLES[style]}m${text.replace(/\p{Cc}+/gu, ' ')}\x1b[0m`;
}
