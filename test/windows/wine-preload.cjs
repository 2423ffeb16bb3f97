// Loaded into every Node under Wine 8, to make up for what Wine lacks and Windows has.
const childProcess = require('node:child_process');
const net = require('node:net');
const { promisify } = require('node:util');
require('./git-client.cjs');

// Setting TCP keep-alive fails the whole connection.
const { connect } = net;
net.connect = (options, ...rest) =>
  connect(typeof options === 'object' ? { ...options, keepAlive: false } : options, ...rest);
net.Socket.prototype.setKeepAlive = function () {
  return this;
};

// Its taskkill does not know /t, so it is given each process of the tree, children first.
const { spawn } = childProcess;
childProcess.spawn = (program, words, ...rest) => {
  if (!/taskkill\.exe$/.test(program) || !words.includes('/t')) return spawn(program, words, ...rest);
  const table = childProcess.execFileSync('wmic', ['process', 'get', 'ParentProcessId,ProcessId'], { stdio: 'pipe' });
  const rows = [...table.toString(table.includes(0) ? 'utf16le' : 'utf8').matchAll(/(\d+)\s+(\d+)/g)];
  const tree = [words[words.indexOf('/pid') + 1]];
  for (const id of tree)
    tree.push(...rows.filter(([, parent, child]) => parent === id && !tree.includes(child)).map((row) => row[2]));
  return spawn(program, ['/f', ...tree.reverse().flatMap((id) => ['/pid', id])], ...rest);
};

// Its PowerShell prints nothing, so a process's id stands in for the time at which it started.
const { execFile } = childProcess;
childProcess.execFile = (...call) => execFile(...call);
childProcess.execFile[promisify.custom] = async (program, words, ...rest) => {
  const id = program === 'powershell.exe' && /Get-Process -Id (\d+)/.exec(words.at(-1))?.[1];
  return id ? { stdout: id } : promisify(execFile)(program, words, ...rest);
};

require('node:module').syncBuiltinESMExports();
