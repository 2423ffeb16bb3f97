import * as vscode from 'vscode';
import type { Settings, SettingsLayer } from '../../config/settings';
import { modelName, needsKey } from '../../model/open';
import { PROVIDERS } from '../../model/providers';
import { readSettings, writeSettings } from '../settings';
import type { ApiKeys } from './api-keys';
import { settingFor } from './language-model';

type Choice = Pick<SettingsLayer, 'provider' | 'model' | 'endpoint'>;
type Item = vscode.QuickPickItem & { choose?: () => Choice | Promise<Choice | undefined> };

const TITLE = 'Choose Model';
const CLAUDE_MODELS = {
  'claude-sonnet-5-6': 'the default',
  'claude-opus-5-6': 'for harder bugs, at a higher price',
  'claude-haiku-5-5': 'the cheapest',
};
const CLOUDS = ['bedrock', 'vertex', 'foundry'] as const;
const SERVERS = {
  OpenAI: 'https://api.openai.com/v1',
  Ollama: 'http://localhost:11434/v1',
  'LM Studio': 'http://localhost:1234/v1',
  'llama.cpp': 'http://localhost:8080/v1',
};

/** Sets provider, model and endpoint together, so that one provider's key never goes to another's address. */
export async function chooseModel(keys: ApiKeys): Promise<void> {
  const current = await readSettings();
  const placeHolder = `Now: ${modelName(current)}`;
  const item = await vscode.window.showQuickPick(itemsFor(current), {
    title: TITLE,
    placeHolder,
    matchOnDescription: true,
  });
  const choice = await item?.choose?.();
  if (!choice) return;
  const keepsEndpoint = choice.provider === 'anthropic' && current.provider === 'anthropic';
  const isSameServer = choice.provider === current.provider && (keepsEndpoint || choice.endpoint === current.endpoint);
  // The second reader's model would not be found on another server.
  if (!isSameServer) await writeSettings({ reviewModel: undefined });
  await writeSettings(keepsEndpoint ? choice : { endpoint: undefined, ...choice });
  const chosen = await readSettings();
  if (chosen.provider !== 'vscode' && needsKey(chosen) && !(await keys.find(chosen))) {
    await keys.ask(chosen);
  }
}

async function itemsFor(current: Settings): Promise<Item[]> {
  const editorModels = await vscode.lm.selectChatModels();
  return [
    heading('Anthropic'),
    ...Object.entries(CLAUDE_MODELS).map(([model, description]): Item => ({
      label: model,
      description: marked(description, current.provider === 'anthropic' && modelName(current) === model),
      choose: () => ({ provider: 'anthropic', model }),
    })),
    { label: 'Another Claude model…', choose: () => withModel({ provider: 'anthropic' }, current) },
    heading('In this editor, with no key'),
    ...editorModels.map((model): Item => ({
      label: model.name,
      description: marked(model.vendor, current.provider === 'vscode' && current.model === settingFor(model)),
      choose: () => ({ provider: 'vscode', model: settingFor(model) }),
    })),
    heading('OpenAI-compatible'),
    ...Object.entries(SERVERS).map(([name, endpoint]): Item => ({
      label: `${name}…`,
      description: marked(endpoint, current.provider === 'openai' && current.endpoint === endpoint),
      choose: () => withModel({ provider: 'openai', endpoint }, current),
    })),
    { label: 'Another endpoint…', choose: () => withEndpoint('openai', current) },
    heading('Claude on your cloud'),
    ...CLOUDS.map((provider): Item => ({
      label: `${PROVIDERS[provider].owner}…`,
      description: marked(PROVIDERS[provider].model, current.provider === provider),
      choose: () => (provider === 'foundry' ? withEndpoint(provider, current) : withModel({ provider }, current)),
    })),
  ];
}

function marked(description: string, isCurrent: boolean): string {
  return isCurrent ? `${description} · current` : description;
}

function heading(label: string): Item {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

async function withEndpoint(provider: 'openai' | 'foundry', current: Settings): Promise<Choice | undefined> {
  const endpoint = await vscode.window.showInputBox({
    title: TITLE,
    prompt: 'The base URL of the API. Your code and your key are sent to it.',
    placeHolder: provider === 'foundry' ? 'https://RESOURCE.services.ai.azure.com/anthropic' : 'https://example.com/v1',
    value: current.provider === provider ? current.endpoint : undefined,
    ignoreFocusOut: true,
    validateInput: (text) =>
      /^https?:\/\//.test(text) && URL.canParse(text) ? undefined : 'Give a URL that starts with http:// or https://.',
  });
  return endpoint ? withModel({ provider, endpoint }, current) : undefined;
}

async function withModel(choice: Choice, current: Settings): Promise<Choice | undefined> {
  // A model of one server is seldom on another.
  const isSameServer =
    current.provider === choice.provider && (!choice.endpoint || current.endpoint === choice.endpoint);
  const usual = CLOUDS.find((cloud) => cloud === choice.provider);
  const model = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "The model's id, as its provider lists it. It must be able to call tools.",
    placeHolder: choice.endpoint ? `A model served at ${choice.endpoint}` : 'claude-…',
    value: (isSameServer ? current.model : undefined) ?? (usual && PROVIDERS[usual].model),
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : 'An id is needed.'),
  });
  return model ? { ...choice, model: model.trim() } : undefined;
}
