import { existsSync, rmdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { CONFIG_FILE } from '../../config/project';
import { homeFolder } from '../../history/home';
import type { BackendOptions } from '../backend';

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
const PROTECTED_BY_RUNTIME = [
  ...['.gitconfig', '.gitmodules', '.bashrc', '.bash_profile', '.zshrc', '.zprofile', '.profile', '.ripgreprc'],
  ...['.mcp.json', '.idea', '.claude/commands', '.claude/agents', '.claude'],
];

function readOnlyPaths({ workspace, project }: BackendOptions): string[] {
  return [...new Set(['.git', '.vscode', CONFIG_FILE, ...project.configFiles])].map((it) => join(workspace.root, it));
}

/** On Linux a path is protected by mounting over it, which takes a placeholder where there is nothing. */
function placeholderPaths(options: BackendOptions): string[] {
  const paths = [...readOnlyPaths(options), ...PROTECTED_BY_RUNTIME.map((it) => join(options.workspace.root, it))];
  return process.platform === 'linux' ? paths.filter((path) => !existsSync(path)) : [];
}

/** What a command may touch. `temporary` is its private folder. */
export function sandboxRules(options: BackendOptions, temporary: string): SandboxRuntimeConfig {
  const { env, installFolder, settings, workspace } = options;
  const home = env.HOME || homedir();
  const configFolders = [env.XDG_CONFIG_HOME || join(home, '.config'), join(home, 'Library/Application Support')];
  // Naming a path under a missing one makes its placeholder an empty folder, which tools pass over. The runtime's own
  // is a file that cannot be read, and fails `prettier --check .`.
  const placeholders = placeholderPaths(options).map((path) => join(path, 'placeholder'));
  return {
    filesystem: {
      allowWrite: [workspace.root, temporary],
      denyWrite: [...placeholders, ...readOnlyPaths(options), installFolder, homeFolder(env), ...SHARED_FOLDERS],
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
  };
}

/** The returned function removes placeholders that the runtime could not, having been killed. */
export function expectPlaceholders(options: BackendOptions): () => void {
  const absent = placeholderPaths(options);
  return () => {
    for (const path of absent) {
      try {
        rmdirSync(path);
      } catch {
        // It is gone, or the user has put something there.
      }
    }
  };
}
