import type { Settings } from '../../config/settings';
import { UserError } from '../../events/errors';
import type { Model } from '../../model/model';
import { keyVariable, needsKey, openModel } from '../../model/open';
import { withToken } from '../cancellation';
import { notify } from '../messages';
import { commandId } from '../names';
import type { ApiKeys } from './api-keys';
import { openLanguageModel } from './language-model';

/** The model that the settings name, asking for its key if this is the first time that one is needed. */
export async function provideModel(settings: Settings, keys: ApiKeys, signal: AbortSignal): Promise<Model> {
  const { provider } = settings;
  if (provider === 'vscode') return openLanguageModel(settings.model);
  const found = await keys.find(provider);
  if (found || !needsKey(settings)) return openModel(settings, found);
  const entered = await withToken(signal, (token) => keys.ask(provider, token));
  if (entered) return openModel(settings, entered);
  notify(
    'error',
    'The checks fail, and a model is needed to fix them.',
    { title: 'Set API Key', command: commandId('setApiKey') },
    { title: 'Choose Model', command: commandId('chooseModel') },
  );
  throw new UserError(
    `There is no API key. Run "Fix Until Green: Set API Key", set ${keyVariable(provider)}, or choose a model that needs none.`,
  );
}
