import * as vscode from 'vscode';
import type { Settings } from '../../config/settings';
import { isProviderItself, keyVariable } from '../../model/keys';
import { PROVIDERS } from '../../model/providers';
import { PRODUCT } from '../names';

interface Slot {
  id: string;
  owner: string;
  source: string;
}

const SOURCES = {
  anthropic: 'console.anthropic.com',
  openai: 'platform.openai.com',
  bedrock: 'the AWS console',
  vertex: 'gcloud auth print-access-token',
  foundry: 'ai.azure.com',
};

/** One key for each server, in the editor's secret storage. */
export class ApiKeys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async find(settings: Settings): Promise<string | undefined> {
    return (await this.secrets.get(slotFor(settings).id)) || process.env[keyVariable(settings)] || undefined;
  }

  /** Asks for a key and stores it. An empty answer removes the stored one. */
  async ask(settings: Settings, token?: vscode.CancellationToken): Promise<string | undefined> {
    const { id, owner, source } = slotFor(settings);
    const offered = await this.keyToOffer(settings);
    const answer = await vscode.window.showInputBox(
      {
        title: `${PRODUCT}: ${owner} API Key`,
        prompt: offered
          ? `Your stored Anthropic key is filled in. Keep it only if ${source} may have it, or paste another.`
          : "It is kept in the editor's secret storage, and the checks never see it.",
        value: offered,
        placeHolder: `Paste a key from ${source}`,
        password: true,
        ignoreFocusOut: true,
        validateInput: (text) => (/^[!-~]*$/.test(text.trim()) ? undefined : 'Paste the key alone, without spaces.'),
      },
      token,
    );
    const key = answer?.trim();
    if (key) await this.secrets.store(id, key);
    else if (key === '') await this.secrets.delete(id);
    return key || undefined;
  }

  /** A gateway to Claude may take Anthropic's own key, but gets it only on the user's word. */
  private async keyToOffer(settings: Settings): Promise<string | undefined> {
    if (settings.provider !== 'anthropic' || (await this.secrets.get(slotFor(settings).id))) return undefined;
    return this.secrets.get('apiKey.anthropic');
  }
}

function slotFor(settings: Settings): Slot {
  const provider = settings.provider === 'vscode' ? 'anthropic' : settings.provider;
  const slot = { id: `apiKey.${provider}`, owner: PROVIDERS[provider].owner, source: SOURCES[provider] };
  if (isProviderItself(settings)) return slot;
  const { host } = new URL(settings.endpoint!);
  return { id: `${slot.id}@${host}`, owner: `${slot.owner}-compatible`, source: host };
}
