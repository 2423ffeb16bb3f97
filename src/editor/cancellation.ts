import * as vscode from 'vscode';

/** Settles as `work` does, unless `signal` aborts first: then it rejects at once, and the token is cancelled. */
export function withToken<T>(signal: AbortSignal, work: (token: vscode.CancellationToken) => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const source = new vscode.CancellationTokenSource();
    const abort = (): void => {
      reject(signal.reason as Error);
      source.cancel();
    };
    signal.addEventListener('abort', abort);
    void work(source.token)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}
