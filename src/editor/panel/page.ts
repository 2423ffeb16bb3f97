import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { PRODUCT } from '../names';

/** Loads the panel's bundle. The page can run no other script and reach no network. */
export function loadPage(webview: vscode.Webview, dist: vscode.Uri): void {
  const nonce = randomUUID();
  const address = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}`;
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>${PRODUCT}</title>
    <link rel="stylesheet" href="${address('panel.css')}" />
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${address('panel.js')}"></script>
  </body>
</html>`;
}
