import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { followLines, markLines } from '../../context/follow-lines';
import type { CheckReport, Failure } from '../../events/checks';
import { groupBy } from '../../events/group-by';
import { type Target, targetOf } from '../../events/panel';
import { isSameProblem } from '../../loop/verify/targets';
import { PREFIX, PRODUCT } from '../names';

const MOST_FILES_A_CHECK = 500;
const REDRAW_MS = 200;

/** One check's failures in one file, with marks of the lines that they were reported for. */
interface Reported {
  uri: vscode.Uri;
  folder: vscode.Uri;
  check: string;
  failures: Failure[];
  marks: string;
}

/** The failures of the latest checks, in the Problems view. Each follows its line until its check runs again. */
export class Problems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection(PREFIX);
  private reported: Reported[] = [];
  private readonly targets = new WeakMap<vscode.Diagnostic, Target>();
  /** What the collection has for each file. Setting it again would be reported as a change, and so on for ever. */
  private readonly drawn = new Map<string, string>();
  private readonly stale = new Map<string, vscode.Uri>();
  private timer: NodeJS.Timeout | undefined;
  private readonly listeners = vscode.Disposable.from(
    this.collection,
    vscode.languages.onDidChangeDiagnostics(({ uris }) => this.redrawSoon(uris)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.redrawSoon([document.uri])),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.redrawSoon([uri])),
  );

  /** Takes a check's full result in place of its last. */
  show(folder: vscode.Uri, { name: check, failures, status }: CheckReport): void {
    if (status === 'cancelled') return;
    this.forget(folder, (other) => other === check);
    const placed = failures.filter(({ file }) => file !== undefined);
    for (const [path, inFile] of [...groupBy(placed, ({ file }) => file!)].slice(0, MOST_FILES_A_CHECK)) {
      const uri = vscode.Uri.joinPath(folder, path);
      this.reported.push({ uri, folder, check, failures: inFile, marks: markLines(savedText(uri)) });
      this.draw(uri);
    }
  }

  forget(folder: vscode.Uri, isGone: (check: string) => boolean): void {
    const gone = new Set(this.reported.filter((one) => one.folder.fsPath === folder.fsPath && isGone(one.check)));
    this.reported = this.reported.filter((one) => !gone.has(one));
    for (const { uri } of gone) this.draw(uri);
  }

  /** Undefined for another extension's. */
  targetOf(diagnostic: vscode.Diagnostic): Target | undefined {
    return this.targets.get(diagnostic);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  private redrawSoon(uris: readonly vscode.Uri[]): void {
    for (const uri of uris) if (this.drawn.has(uri.toString())) this.stale.set(uri.toString(), uri);
    if (!this.stale.size) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      for (const uri of this.stale.values()) this.draw(uri);
      this.stale.clear();
    }, REDRAW_MS);
  }

  private draw(uri: vscode.Uri): void {
    const key = uri.toString();
    const reported = this.reported.filter((one) => one.uri.toString() === key);
    if (!reported.length) {
      this.drawn.delete(key);
      return this.collection.delete(uri);
    }
    const text =
      vscode.workspace.textDocuments.find((open) => open.uri.toString() === key)?.getText() ?? savedText(uri);
    const diagnostics = reported.flatMap((one) => this.diagnosticsOf(one, text));
    const look = JSON.stringify(diagnostics);
    if (this.drawn.get(key) === look) return;
    this.drawn.set(key, look);
    this.collection.set(uri, diagnostics);
  }

  private diagnosticsOf({ uri, folder, check, failures, marks }: Reported, text: string): vscode.Diagnostic[] {
    const follow = followLines(marks, text);
    const lines = text.split(/\r?\n/);
    const others = vscode.languages.getDiagnostics(uri).filter(({ source }) => source !== PRODUCT);
    return failures.flatMap((failure) => {
      const reportedAt = failure.line ?? 1;
      const line = (follow({ start: reportedAt, end: reportedAt })?.start ?? Math.min(reportedAt, lines.length)) - 1;
      const isDouble = (other: vscode.Diagnostic): boolean =>
        other.severity <= vscode.DiagnosticSeverity.Warning &&
        other.range.start.line === line &&
        isSameProblem(failure, { message: other.message, rule: ruleOf(other) });
      if (others.some(isDouble)) return [];
      const diagnostic = diagnosticOf(failure, rangeOf(failure, line, lines[line] ?? ''), folder);
      diagnostic.code = failure.rule ?? check;
      this.targets.set(diagnostic, targetOf(check, { ...failure, line: line + 1 }));
      return [diagnostic];
    });
  }
}

export function ruleOf({ code }: vscode.Diagnostic): string | undefined {
  return (typeof code === 'object' ? code.value : code)?.toString();
}

function diagnosticOf(failure: Failure, range: vscode.Range, folder: vscode.Uri): vscode.Diagnostic {
  const { kind, name, message, file, line, frames = [] } = failure;
  const diagnostic = new vscode.Diagnostic(range, kind === 'test' ? `${name}: ${message}` : message || name);
  diagnostic.source = PRODUCT;
  const [thrownAt] = frames;
  if (thrownAt && (thrownAt.file !== file || thrownAt.line !== line)) {
    const at = new vscode.Position(Math.max(0, (thrownAt.line ?? 1) - 1), 0);
    const place = new vscode.Location(vscode.Uri.joinPath(folder, thrownAt.file), at);
    diagnostic.relatedInformation = [new vscode.DiagnosticRelatedInformation(place, 'It was thrown here')];
  }
  return diagnostic;
}

/** A linter's word, or else the whole line. */
function rangeOf({ kind, column }: Failure, line: number, text: string): vscode.Range {
  const row = Math.max(0, line);
  if (kind !== 'diagnostic' || !column) return new vscode.Range(row, Math.max(0, text.search(/\S/)), row, text.length);
  const word = /^[\w$]*/.exec(text.slice(column - 1))![0];
  return new vscode.Range(row, column - 1, row, column - 1 + Math.max(1, word.length));
}

/** Read at once, before a patch can change it. A file that has gone has no lines. */
function savedText(uri: vscode.Uri): string {
  try {
    return new TextDecoder().decode(readFileSync(uri.fsPath));
  } catch {
    return '';
  }
}
