import { cpp } from './cpp';
import { dotnet } from './dotnet';
import type { Ecosystem } from './ecosystem';
import { go } from './go';
import { javascript } from './javascript';
import { jvm } from './jvm';
import { make } from './make';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';
import { rust } from './rust';

export const ECOSYSTEMS: readonly Ecosystem[] = [javascript, python, go, rust, jvm, ruby, php, cpp, dotnet, make];
