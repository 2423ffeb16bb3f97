import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { CONFIG_FILE } from '../../config/project';
import { homeFolder } from '../../history/home';
import type { BackendOptions } from '../backend';
import { isPresent } from './absent-paths';

const CREDENTIALS_IN_HOME = [
  ...['.ssh', '.gnupg', '.netrc', '.git-credentials', '.password-store', '.pgpass', '.vault-token', '.env'],
  ...['.aws', '.azure', '.kube', '.docker', '.terraform.d', '.gibil', '.claude', '.claude.json', '.codex'],
  ...['.npmrc', '.yarnrc.yml', '.pypirc', '.gem/credentials', '.cargo/credentials', '.cargo/credentials.toml'],
  ...['.m2/settings.xml', '.gradle/gradle.properties', '.cache/huggingface/token'],
  ...['.bash_history', '.zsh_history', '.bashrc', '.bash_profile', '.profile', '.zshrc', '.zshenv', '.zprofile'],
  ...['.mozilla', '.local/share/keyrings', '.local/share/code-server/User', '.vscode-server/data'],
  ...['Library/Keychains', 'Library/Cookies', 'Library/Safari'],
];
const CREDENTIALS_IN_CONFIG = [
  ...['fix-until-green', 'gh', 'glab-cli', 'hub', 'git/credentials', 'gcloud', 'hcloud', 'op', 'anthropic'],
  ...['Code', 'Cursor', 'VSCodium', 'code-server', 'google-chrome', 'chromium', 'Google/Chrome', 'Firefox'],
];
/** The runtime allows these of its own accord. */
const SHARED_FOLDERS = ['/tmp/claude', '/private/tmp/claude', '~/.npm/_logs'];
/** At the top of the workspace, these make other programs run code. The runtime looks for most of them further down too. */
const PROTECTED_NAMES = [
  ...['.git', '.vscode', CONFIG_FILE, '.gitconfig', '.gitmodules', '.ripgreprc', '.mcp.json', '.idea', '.claude'],
  ...['.bashrc', '.bash_profile', '.zshrc', '.zprofile', '.profile'],
];

/** The protected names that the rules cannot cover. Seatbelt needs nothing to be there. */
export function absentNames({ workspace }: BackendOptions): string[] {
  return process.platform === 'linux' ? PROTECTED_NAMES.filter((name) => !isPresent(join(workspace.root, name))) : [];
}

/** What a command may touch. `temporary` is its private folder. */
export function sandboxRules(
  options: BackendOptions,
  temporary: string,
  absent: string[],
  alsoWritable: string[],
): SandboxRuntimeConfig {
  const { env, installFolder, project, settings, workspace } = options;
  const home = env.HOME || homedir();
  const configFolders = [env.XDG_CONFIG_HOME || join(home, '.config'), join(home, 'Library/Application Support')];
  const readOnly = [...new Set([...PROTECTED_NAMES, ...project.configFiles])]
    .filter((name) => !absent.includes(name))
    .map((name) => join(workspace.root, name));
  return {
    filesystem: {
      allowWrite: [workspace.root, temporary, ...alsoWritable],
      denyWrite: [...readOnly, installFolder, homeFolder(env), ...SHARED_FOLDERS],
      denyRead: [
        homeFolder(env),
        ...CREDENTIALS_IN_HOME.map((path) => join(home, path)),
        ...configFolders.flatMap((folder) => CREDENTIALS_IN_CONFIG.map((path) => join(folder, path))),
      ],
    },
    network: {
      allowedDomains: settings.sandboxDomains,
      deniedDomains: [],
      allowLocalBinding: true,
      allowUnixSockets: [temporary],
    },
    allowPty: true,
    // On Linux the runtime runs elsewhere, so its search for paths to protect is pointed at the workspace.
    ripgrep: { command: 'rg', args: [workspace.root] },
  };
}
