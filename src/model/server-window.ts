// A server that you run gives a model the window that it was started with, often far less than the model could take.
import type { Connection } from './connection';
import type { ContextWindow } from './model';
import { fetchWithinOrigin } from './redirects';
import { countOf } from './usage';

interface Listed {
  id?: string;
  name?: string;
  context_length?: unknown;
  loaded_context_length?: unknown;
  max_model_len?: unknown;
}

interface Answer {
  default_generation_settings?: { n_ctx?: unknown };
  chat_template_caps?: { supports_tools?: unknown };
  models?: Listed[];
  data?: Listed[];
}

const ANSWER_MS = 3000;
const LOAD_MS = 120_000;

export const RAISE_WINDOW =
  "Raise the server's context length: OLLAMA_CONTEXT_LENGTH or num_ctx in Ollama, --ctx-size in llama.cpp, Context Length in LM Studio.";

interface Told {
  window?: ContextWindow;
  /** It would take a request with tools, and show the model none of them. */
  dropsTools: boolean;
}

/** Asks in the ways of llama.cpp, Ollama, LM Studio and vLLM. */
export async function askServer({ model, endpoint, apiKey }: Connection, signal: AbortSignal): Promise<Told> {
  const ask = async (path: string, body?: object): Promise<Answer | undefined> => {
    const response = await fetchWithinOrigin(`${endpoint.replace(/(\/v1)?\/?$/, '')}${path}`, {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      signal: AbortSignal.any([signal, AbortSignal.timeout(body ? LOAD_MS : ANSWER_MS)]),
    });
    return (await response.json()) as Answer;
  };
  const ours = (list: Listed[] | undefined): Listed | undefined =>
    list?.find(({ id, name = id }) => name === model || name === `${model}:latest`);
  const props = ask(`/props?model=${encodeURIComponent(model)}`).catch(() => undefined);
  const ways: Record<string, () => Promise<unknown>> = {
    'Start llama.cpp with a larger --ctx-size.': async () => (await props)?.default_generation_settings?.n_ctx,
    'Start Ollama with OLLAMA_CONTEXT_LENGTH=32768, or raise num_ctx in the Modelfile.': async () => {
      const running = (await ask('/api/ps'))?.models;
      if (!running || ours(running)) return ours(running)?.context_length;
      // It tells only of a loaded model. A request without a prompt loads one.
      await ask('/api/generate', { model, stream: false });
      return ours((await ask('/api/ps'))?.models)?.context_length;
    },
    'Load the model in LM Studio with a larger Context Length.': async () =>
      ours((await ask('/api/v0/models'))?.data)?.loaded_context_length,
    'Start vLLM with a larger --max-model-len.': async () => ours((await ask('/v1/models'))?.data)?.max_model_len,
  };
  const answers = await Promise.all(
    Object.entries(ways).map(async ([advice, way]) => ({ tokens: await way().then(countOf, () => 0), advice })),
  );
  signal.throwIfAborted();
  const dropsTools = (await props)?.chat_template_caps?.supports_tools === false;
  return { window: answers.find(({ tokens }) => tokens > 0), dropsTools };
}
