#!/usr/bin/env node
// Starts the command line from the bytecode that the build left. That can crash any other Node, which compiles the source.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const filename = join(__dirname, 'main.js');
const bytecode = `${filename}.${process.version}-${process.platform}-${process.arch}`;
const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
(script.runInThisContext() as (load: NodeJS.Require) => void)(require);
