import * as vscode from 'vscode';
import { keyVariable } from '../../model/open';
import { PRODUCT } from '../names';

type KeyedProvider = 'anthropic' | 'openai';

const OWNERS: Record<KeyedProvider, string> = { anthropic: 'Anthropic', openai: 'OpenAI-compatible' };
const SOURCES: Record<KeyedProvider, string> = { anthropic: 'console.anthropic.com', openai: 'your provider' };

/** One key a provider, in the editor's secret storage. */
export class ApiKeys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async find(provider: KeyedProvider): Promise<string | undefined> {
    return (await this.secrets.get(`apiKey.${provider}`)) || process.env[keyVariable(provider)] || undefined;
  }

  /** Asks for a key and stores it. An empty answer removes the stored one. */
  async ask(provider: KeyedProvider, token?: vscode.CancellationToken): Promise<string | undefined> {
    const answer = await vscode.window.showInputBox(
      {
        title: `${PRODUCT}: ${OWNERS[provider]} API Key`,
        prompt: "It is kept in the editor's secret storage, and the checks never see it.",
        placeHolder: `Paste a key from ${SOURCES[provider]}`,
        password: true,
        ignoreFocusOut: true,
        validateInput: (text) => (/^[!-~]*$/.test(text.trim()) ? undefined : 'Paste the key alone, without spaces.'),
      },
      token,
    );
    const key = answer?.trim();
    if (key) await this.secrets.store(`apiKey.${provider}`, key);
    else if (key === '') await this.secrets.delete(`apiKey.${provider}`);
    return key || undefined;
  }
}
