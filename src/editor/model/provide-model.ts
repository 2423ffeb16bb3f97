import type { Settings } from '../../config/settings';
import { UserError } from '../../events/errors';
import type { Model } from '../../model/model';
import { modelName, needsKey, openModel } from '../../model/open';
import { withToken } from '../cancellation';
import type { ApiKeys } from './api-keys';
import { openLanguageModel } from './language-model';

/** The model that the settings name, asking for its key if this is the first time that one is needed. */
export async function provideModel(settings: Settings, keys: ApiKeys, signal: AbortSignal): Promise<Model> {
  if (settings.provider === 'vscode') return openLanguageModel(settings.model);
  const found = await keys.find(settings);
  if (found || !needsKey(settings)) return openModel(settings, found);
  const entered = await withToken(signal, (token) => keys.ask(settings, token));
  if (entered) return openModel(settings, entered);
  throw new UserError(`${modelName(settings)} needs an API key. Set one, or choose a model that needs none.`);
}
