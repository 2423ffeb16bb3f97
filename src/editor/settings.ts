import * as vscode from 'vscode';
import type { GibilSettings, Settings, SettingsLayer } from '../config/settings';
import { loadSettings } from '../config/user-settings';
import { PREFIX } from './names';

const KEYS = [
  'provider',
  'model',
  'endpoint',
  'anthropicWorkspace',
  'prices',
  'approval',
  'backend',
  'sandboxDomains',
  'rehearse',
  'maxCostUsd',
  'review',
  'reviewModel',
  'allowedCommands',
  'tester',
  'exclude',
] as const satisfies (keyof Settings)[];
const GIBIL_KEYS = [
  'forwardEnv',
  'useProjectFile',
  'repo',
  'server',
  'keep',
] as const satisfies (keyof GibilSettings)[];

export function readSettings(): Promise<Settings> {
  const layer: SettingsLayer = {
    ...valuesSetByUser(PREFIX, KEYS),
    gibil: valuesSetByUser(`${PREFIX}.gibil`, GIBIL_KEYS),
  };
  return loadSettings(process.env, layer);
}

/** An undefined value removes the setting. */
export async function writeSettings(values: Omit<SettingsLayer, 'gibil'>): Promise<void> {
  for (const [key, value] of Object.entries(values)) {
    await vscode.workspace.getConfiguration(PREFIX).update(key, value, vscode.ConfigurationTarget.Global);
  }
}

/** The manifest's defaults are left out: they would hide the environment and the user's config file. */
function valuesSetByUser(section: string, keys: readonly string[]): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration(section);
  const values = keys.map((key) => [key, configuration.inspect(key)?.globalValue] as const);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined && value !== ''));
}
