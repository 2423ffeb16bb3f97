#!/usr/bin/env node
// Starts the command line from the bytecode that the build left. A Node of another version compiles the source instead.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const filename = join(__dirname, 'main.js');
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: readFileSync(`${filename}.cache`) });
(script.runInThisContext() as (load: NodeJS.Require) => void)(require);
