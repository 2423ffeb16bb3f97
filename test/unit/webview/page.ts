// The panel's bundle in a bare page, with the test as its host.
import path from 'node:path';
import { build } from 'esbuild';
import { PROJECT_ROOT } from '../../support/folders';
import { SETUP } from './recorded';

const ORIGIN = 'https://panel.test';
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'">
<link rel="stylesheet" href="theme.css"><link rel="stylesheet" href="panel.css">
<body><div id="root"></div><script src="host.js"></script><script src="panel.js"></script>`;
const HOST = `window.intents = [];
let state = JSON.parse(sessionStorage.state ?? 'null');
window.acquireVsCodeApi = () => ({
  postMessage: (intent) => intents.push(JSON.parse(JSON.stringify(intent))),
  getState: () => state,
  setState: (next) => (sessionStorage.state = JSON.stringify((state = next))),
});`;

let bundling;
async function bundle() {
  const entryPoints = { panel: path.join(PROJECT_ROOT, 'src/webview/main.tsx') };
  bundling ??= build({ entryPoints, bundle: true, write: false, outdir: 'dist', loader: { '.ttf': 'file' } });
  const { outputFiles } = await bundling;
  return Object.fromEntries(outputFiles.map((file) => [path.basename(file.path), Buffer.from(file.contents)]));
}

/** `errors` collects what the page throws and what its content security policy blocks. */
export async function openPanelPage(browser, setup = {}, theme = 'body { margin: 0; font: 13px sans-serif }') {
  const files = { ...(await bundle()), 'index.html': PAGE, 'host.js': HOST, 'theme.css': theme };
  const page = await browser.newPage({ viewport: { width: 250, height: 700 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.route('**', (route) => {
    const name = path.basename(new URL(route.request().url()).pathname);
    const contentType = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' }[path.extname(name)];
    return route.fulfill({ body: files[name] ?? '', contentType });
  });

  /** Lets the panel draw, and then react to its new size. */
  const settle = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  async function post(message) {
    await page.evaluate((data) => window.dispatchEvent(new MessageEvent('message', { data })), message);
    await settle();
  }
  /** Loading it again is what VS Code does to a view that was hidden. */
  async function load() {
    await page.goto(`${ORIGIN}/index.html`);
    await post({ type: 'setup', setup: { ...SETUP, ...setup } });
  }
  const stamped = (events) => events.map((event) => ({ at: Date.now(), ...event }));
  await load();
  return {
    page,
    errors,
    load,
    settle,
    post,
    show: (events, live = true) => post({ type: 'show-run', events: stamped(events), live }),
    note: (notes) => post({ type: 'notes', notes }),
    add: (...events) => post({ type: 'events', events: stamped(events) }),
    click: (name) => page.getByRole('button', { name, exact: typeof name === 'string' }).click(),
    lastIntent: () => page.evaluate(() => window.intents.findLast(({ type }) => type !== 'keep')),
    text: (selector = 'main') => page.locator(selector).innerText(),
  };
}
