import * as vscode from 'vscode';
import type { Settings } from '../../config/settings';
import { isOpenAiItself, keyVariable } from '../../model/open';
import { PRODUCT } from '../names';

/** One key for Anthropic, and one for each OpenAI-compatible server, in the editor's secret storage. */
export class ApiKeys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async find(settings: Settings): Promise<string | undefined> {
    return (await this.secrets.get(slotFor(settings).id)) || process.env[keyVariable(settings.provider)] || undefined;
  }

  /** Asks for a key and stores it. An empty answer removes the stored one. */
  async ask(settings: Settings, token?: vscode.CancellationToken): Promise<string | undefined> {
    const { id, owner, source } = slotFor(settings);
    const answer = await vscode.window.showInputBox(
      {
        title: `${PRODUCT}: ${owner} API Key`,
        prompt: "It is kept in the editor's secret storage, and the checks never see it.",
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
}

function slotFor(settings: Settings): { id: string; owner: string; source: string } {
  const { provider, endpoint } = settings;
  if (provider !== 'openai') return { id: 'apiKey.anthropic', owner: 'Anthropic', source: 'console.anthropic.com' };
  if (!endpoint || isOpenAiItself(settings))
    return { id: 'apiKey.openai', owner: 'OpenAI', source: 'platform.openai.com' };
  const { host } = new URL(endpoint);
  return { id: `apiKey.openai@${host}`, owner: 'OpenAI-compatible', source: host };
}
