import { cpp } from './cpp';
import { dart } from './dart';
import { deno } from './deno';
import { dotnet } from './dotnet';
import type { Ecosystem } from './ecosystem';
import { elixir } from './elixir';
import { general } from './general';
import { go } from './go';
import { javascript } from './javascript';
import { just } from './just';
import { jvm } from './jvm';
import { make } from './make';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';
import { rust } from './rust';
import { swift } from './swift';
import { task } from './task';

/** The first to answer a question is believed, so `general`, which has an answer for anything, comes last. */
export const ECOSYSTEMS: readonly Ecosystem[] = [
  javascript,
  deno,
  python,
  go,
  rust,
  jvm,
  ruby,
  php,
  cpp,
  dotnet,
  elixir,
  dart,
  swift,
  just,
  task,
  make,
  general,
];

/** The first answer that is not undefined. */
export async function firstAnswer<T, A>(asked: readonly T[], ask: (one: T) => A | Promise<A>): Promise<A | undefined> {
  for (const one of asked) {
    const answer = await ask(one);
    if (answer !== undefined) return answer;
  }
  return undefined;
}
