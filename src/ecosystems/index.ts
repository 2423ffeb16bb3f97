import type { Ecosystem } from './ecosystem';
import { go } from './go';
import { javascript } from './javascript';
import { jvm } from './jvm';
import { make } from './make';
import { python } from './python';
import { rust } from './rust';

export const ECOSYSTEMS: readonly Ecosystem[] = [javascript, python, go, rust, jvm, make];
