// Real VS Code for tests: code-server, with Chromium as its window.
// Both are taken from PATH, or from the CODE_SERVER and CHROMIUM variables.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { waitFor } from './cli';
import { OFFLINE_ENV } from './environment';
import { PROJECT_ROOT, makeFolder, readText } from './folders';
import { skipLoudly } from './requires';

/** Enough for a busy machine. The variable shortens it while a test is being written. */
export const PATIENCE_MS = Number(process.env.EDITOR_PATIENCE_MS ?? 120_000);
const VIEW_TITLE = 'Fix Until Green';

/** No welcome pages and no network. Without the GPU, a terminal's text can be read from the page. */
const BASE_SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'git.openRepositoryInParentFolders': 'never',
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'terminal.integrated.gpuAcceleration': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

function locate(program: string, variable: string) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const candidates = [process.env[variable], ...folders.map((folder) => path.join(folder, program))];
  return candidates.find((file) => file && fs.existsSync(file));
}

const codeServerPath = () => locate('code-server', 'CODE_SERVER');
const chromiumPath = () => locate('chromium', 'CHROMIUM');

/** Skips the surrounding suite, loudly, without code-server and Chromium. In CI that is a failure. */
export function requiresEditor(suite) {
  // Each wait has a limit of its own. On a busy machine a test's many waits add up.
  suite.timeout(600_000);
  before(function () {
    if (!codeServerPath()) skipLoudly(this, 'code-server is not on PATH, and CODE_SERVER does not name it');
  });
  requiresBrowser();
}

export function requiresBrowser() {
  before(function () {
    if (!chromiumPath()) skipLoudly(this, 'chromium is not on PATH, and CHROMIUM does not name it');
  });
}

export const launchBrowser = () =>
  chromium.launch({ executablePath: chromiumPath(), args: ['--disable-background-networking', '--disable-lcd-text'] });

/**
 * Opens a folder or a .code-workspace file in a new profile, with the packaged extension installed.
 * `extensions` are more .vsix files or unpacked folders. `tests` is the path of a CommonJS suite that exports `run()`:
 * the extension is then loaded from the checkout, as under F5, and `testsPassed()` gives the result.
 */
export async function openEditor(options) {
  const {
    folder,
    workspaceFile,
    settings = {},
    env = {},
    extensions = [],
    tests,
    window,
    askForTrust = false,
  } = options;
  const server = await startServer(tests ? extensions : [packagedExtension(), ...extensions], {
    settings,
    env,
    askForTrust,
  });
  let browser;
  const close = () => Promise.all([browser?.close(), server.stop()]);
  try {
    browser = await launchBrowser();
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: 'reduce', ...window });
    page.setDefaultTimeout(PATIENCE_MS);
    const query = new URLSearchParams(workspaceFile ? { workspace: workspaceFile } : { folder });
    const testsPassed = tests && (await hostTests(page, query, tests));
    const workbench = () => page.locator('.monaco-workbench .part.statusbar').waitFor();
    await page.goto(`${server.url}?${query}`);
    await workbench();
    return {
      page,
      testsPassed,
      close,
      panel: () => openPanel(page),
      command: (label: string, isNeeded?) => runCommand(page, label, isNeeded),
      screenshot: (file: string) => page.screenshot({ path: file }),
      reload: () => page.reload().then(workbench),
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Runs a CommonJS suite that exports `run()` inside the extension host. Rejects if it fails. */
export async function runInExtensionHost({ folder, suite, env = {}, settings = {}, extensions = [] }) {
  if (!codeServerPath()) {
    const { runTests } = await import('@vscode/test-electron');
    await runTests({
      extensionDevelopmentPath: [PROJECT_ROOT, ...extensions],
      extensionTestsPath: suite,
      extensionTestsEnv: env,
      launchArgs: [folder, '--disable-workspace-trust', `--user-data-dir=${makeProfile(settings)}`],
    });
    return;
  }
  const editor = await openEditor({ folder, env, settings, extensions, tests: suite });
  try {
    if (!(await editor.testsPassed())) throw new Error(`${path.basename(suite)} failed in the extension host.`);
  } finally {
    await editor.close();
  }
}

function packagedExtension() {
  const { name, version } = JSON.parse(readText(PROJECT_ROOT, 'package.json'));
  const file = path.join(PROJECT_ROOT, `${name}-${version}.vsix`);
  if (!fs.existsSync(file)) throw new Error(`${file} is missing: run \`npm run package\` first.`);
  return file;
}

const makeProfile = (settings) =>
  makeFolder({ 'User/settings.json': JSON.stringify({ ...BASE_SETTINGS, ...settings }) });

/** conda-forge's launcher needs its own `node` first on PATH, where a project's checks would find it too. */
function serverCommand() {
  const launcher = fs.realpathSync(codeServerPath());
  const entry = path.join(launcher, '../../share/code-server/out/node/entry.js');
  return fs.existsSync(entry) ? [path.join(launcher, '../node'), entry] : [launcher];
}

async function startServer(extensions: string[], { settings, env: moreEnv, askForTrust }) {
  const profile = makeProfile(settings);
  const installed = path.join(profile, 'extensions');
  const [program, ...words] = [
    ...serverCommand(),
    `--config=${path.join(profile, 'server.yaml')}`,
    `--user-data-dir=${profile}`,
    `--extensions-dir=${installed}`,
    '--disable-telemetry',
    '--disable-update-check',
  ];
  const env = {
    ...OFFLINE_ENV,
    EXTENSIONS_GALLERY: '{}',
    // Keeps this environment, instead of a login shell's.
    VSCODE_CLI: '1',
    FIX_UNTIL_GREEN_HOME: makeFolder(),
    ...moreEnv,
  };

  const packages = extensions.filter((extension) => extension.endsWith('.vsix'));
  // Folders go first: they are only discovered while the profile has no list of extensions.
  for (const folder of extensions.filter((extension) => !packages.includes(extension))) {
    fs.cpSync(folder, path.join(installed, path.basename(folder)), { recursive: true });
  }
  if (packages.length) {
    await promisify(execFile)(program, [...words, ...packages.map((file) => `--install-extension=${file}`)], { env });
  }

  const serving = ['--auth=none', '--bind-addr=127.0.0.1:0', '--disable-proxy'];
  if (!askForTrust) serving.push('--disable-workspace-trust');
  const child = spawn(program, [...words, ...serving], { env, detached: true });
  const exited = once(child, 'exit');
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const kill = () => isRunning() && process.kill(-child.pid, 'SIGKILL');
  process.prependOnceListener('exit', kill);
  let output = '';
  child.stdout.on('data', (data) => (output += data));
  child.stderr.on('data', (data) => (output += data));
  const address = () => {
    if (!isRunning()) throw new Error(`code-server did not start:\n${output}`);
    return output.match(/listening on (http:\S+)/)?.[1];
  };
  return {
    url: await waitFor('code-server to listen', address, PATIENCE_MS),
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}

/** The workbench runs the suite named in its address, and reports through two functions of the window. */
async function hostTests(page, query: URLSearchParams, suite: string) {
  const paths = { extensionDevelopmentPath: PROJECT_ROOT, extensionTestsPath: suite };
  query.set('payload', JSON.stringify(Object.entries(paths).map(([key, file]) => [key, `vscode-remote://${file}`])));
  let exitCode;
  await page.exposeFunction('codeAutomationExit', (code) => (exitCode = code));
  await page.exposeFunction('codeAutomationLog', (_level, parts) => {
    if (!/connection|socket|service worker|builtin extensions|^Canceled$/i.test(parts[0])) console.log(...parts);
  });
  return async () => {
    await waitFor('the suite to end', () => exitCode !== undefined, 300_000);
    return exitCode === 0;
  };
}

/** Shows our view, and gives its frame once the panel has drawn itself. */
async function openPanel(page) {
  const tab = page.locator('.part.activitybar').getByRole('tab', { name: VIEW_TITLE });
  // A click on the open tab would close it.
  if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
  const drawnFrame = async () => {
    for (const frame of page.frames()) {
      const drawn = await frame
        .locator('#root > *')
        .count()
        .catch(() => 0);
      if (drawn) return frame;
    }
  };
  return waitFor('the panel', drawnFrame, PATIENCE_MS);
}

/** Runs a command by its whole label in the palette, which lists it only once its extension is known. */
async function runCommand(page, label: string, isNeeded = async () => true) {
  const palette = page.locator('.quick-input-widget');
  const row = palette.locator('.label-name').getByText(label, { exact: true }).first();
  const isListed = async () => {
    await page.keyboard.press('F1');
    await palette.locator('.quick-input-box input').fill(`>${label}`, { timeout: 10_000 });
    await row.waitFor({ timeout: 5000 });
    return true;
  };
  const find = async () => ((await isNeeded()) ? isListed().catch(() => page.keyboard.press('Escape')) : 'not needed');
  // Only the search is tried again, so that a slow click cannot run the command twice.
  if ((await waitFor(`the command "${label}"`, find, PATIENCE_MS)) === true) await row.click();
}
