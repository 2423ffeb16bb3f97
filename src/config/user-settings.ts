import { readFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod/mini';
import { UserError, codeOf, messageOf } from '../events/errors';
import type { ProviderName } from '../events/events';
import { parseJsonc } from './jsonc';
import { text, texts } from './schema';
import type { Settings, SettingsLayer } from './settings';
import { validate } from './validate';

const DEFAULTS: Settings = {
  provider: 'anthropic',
  prices: {},
  approval: 'ask',
  backend: 'local',
  sandboxDomains: [],
  gibil: { forwardEnv: [], useProjectFile: false, keep: false },
  rehearse: false,
  maxCostUsd: 10,
  review: true,
  allowedCommands: [],
  tester: 'when-stuck',
  exclude: [],
};

const dollars = z.number().check(z.gte(0));
const isWebAddress = (value: string): boolean => /^https?:\/\//i.test(value) && URL.canParse(value);

const layerSchema = z.partial(
  z.strictObject({
    provider: z.enum(['anthropic', 'openai', 'bedrock', 'vertex', 'foundry', 'vscode']),
    model: text,
    endpoint: z.string().check(z.refine(isWebAddress, 'must be a URL that starts with http:// or https://')),
    anthropicWorkspace: z.string().check(z.regex(/^[\w-]+$/, 'must be an id such as wrkspc_01AbC')),
    prices: z.record(z.string(), z.strictObject({ input: dollars, output: dollars })),
    approval: z.enum(['ask', 'auto']),
    backend: z.enum(['local', 'sandbox', 'gibil']),
    sandboxDomains: texts,
    gibil: z.partial(
      z.strictObject({ forwardEnv: texts, useProjectFile: z.boolean(), repo: text, server: text, keep: z.boolean() }),
    ),
    rehearse: z.boolean(),
    maxCostUsd: dollars,
    review: z.boolean(),
    reviewModel: text,
    allowedCommands: texts,
    tester: z.enum(['never', 'when-stuck', 'always']),
    exclude: texts,
  }),
);

export const PERSONAL_KEYS: readonly string[] = Object.keys(layerSchema.shape);

const VARIABLES = {
  FIX_UNTIL_GREEN_PROVIDER: 'provider',
  FIX_UNTIL_GREEN_MODEL: 'model',
  FIX_UNTIL_GREEN_APPROVAL: 'approval',
  FIX_UNTIL_GREEN_BACKEND: 'backend',
  FIX_UNTIL_GREEN_MAX_COST_USD: 'maxCostUsd',
  ANTHROPIC_WORKSPACE_ID: 'anthropicWorkspace',
};
const ENDPOINT_VARIABLES: Partial<Record<ProviderName, string>> = {
  anthropic: 'ANTHROPIC_BASE_URL',
  openai: 'OPENAI_BASE_URL',
  bedrock: 'ANTHROPIC_BEDROCK_BASE_URL',
  vertex: 'ANTHROPIC_VERTEX_BASE_URL',
  foundry: 'ANTHROPIC_FOUNDRY_BASE_URL',
};

/** Later layers win over earlier ones; under them all are the environment, the user's file and the defaults. */
export async function loadSettings(env: NodeJS.ProcessEnv, ...layers: SettingsLayer[]): Promise<Settings> {
  const file = await readUserFile(userConfigPath(env));
  const variables = Object.entries(VARIABLES).map(([name, key]) => readVariable(env, name, key));
  const given = layers.map((layer) => validate(layerSchema, withoutUnset(layer), 'Your settings'));
  const provider = [file, ...variables, ...given].findLast((layer) => layer.provider)?.provider ?? DEFAULTS.provider;
  const address = addressIn(env, provider);
  // Beside a gateway's address, the token is the gateway's, and the key may well be Anthropic's own.
  const usesAuthToken =
    provider === 'anthropic' &&
    !!env.ANTHROPIC_AUTH_TOKEN?.trim() &&
    (!!address.endpoint || !env.ANTHROPIC_API_KEY?.trim());
  return [file, ...variables, address, ...given]
    .map((layer) => forProvider(layer, provider))
    .reduce(overlay, { ...DEFAULTS, endpointInEnvironment: address.endpoint, ...(usesAuthToken && { usesAuthToken }) });
}

function addressIn(env: NodeJS.ProcessEnv, provider: ProviderName): SettingsLayer {
  const variable = ENDPOINT_VARIABLES[provider];
  const given = variable ? readVariable(env, variable, 'endpoint') : {};
  const resource = provider === 'foundry' && !given.endpoint && env.ANTHROPIC_FOUNDRY_RESOURCE?.trim();
  if (!resource) return given;
  if (/^[a-z\d-]+$/i.test(resource)) return { endpoint: `https://${resource}.services.ai.azure.com/anthropic` };
  throw new UserError(
    'ANTHROPIC_FOUNDRY_RESOURCE must be the name alone. Put an address in ANTHROPIC_FOUNDRY_BASE_URL.',
  );
}

function overlay(under: Settings, layer: SettingsLayer): Settings {
  return {
    ...under,
    ...layer,
    prices: { ...under.prices, ...layer.prices },
    gibil: { ...under.gibil, ...layer.gibil },
    exclude: [...new Set([...under.exclude, ...(layer.exclude ?? [])])],
  };
}

/** A model and an endpoint chosen for one provider must not get another provider's key. */
function forProvider(layer: SettingsLayer, provider: ProviderName): SettingsLayer {
  if (!layer.provider || layer.provider === provider) return layer;
  return withoutUnset({ ...layer, model: undefined, reviewModel: undefined, endpoint: undefined });
}

/** An editor's empty text box is no choice either. */
function withoutUnset(layer: object): SettingsLayer {
  const set = Object.entries(layer).filter(([, value]) => value !== undefined && value !== null && value !== '');
  return Object.fromEntries(set.map(([key, value]) => [key, key === 'gibil' ? withoutUnset(value as object) : value]));
}

function readVariable(env: NodeJS.ProcessEnv, name: string, key: string): SettingsLayer {
  const value = env[name]?.trim();
  if (!value) return {};
  return validate(layerSchema, { [key]: key === 'maxCostUsd' ? Number(value) : value }, name);
}

function userConfigPath(env: NodeJS.ProcessEnv): string {
  if (env.FIX_UNTIL_GREEN_HOME) return path.join(env.FIX_UNTIL_GREEN_HOME, 'config.json');
  const chosen = process.platform === 'win32' ? env.APPDATA : env.XDG_CONFIG_HOME;
  // A relative folder would be looked up in the repository.
  const folder = chosen && path.isAbsolute(chosen) ? chosen : path.join(env.HOME || os.homedir(), '.config');
  return path.join(folder, 'fix-until-green', 'config.json');
}

async function readUserFile(file: string): Promise<SettingsLayer> {
  const bytes = await readFile(file).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new UserError(`${file} cannot be read (${messageOf(error)}). Repair it or delete it.`);
  });
  return bytes ? validate(layerSchema, parseJsonc(bytes, file), file) : {};
}
