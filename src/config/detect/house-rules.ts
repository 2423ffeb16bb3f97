import type { CheckKind } from '../../events/checks';
import type { Folder } from '../folder';

const FILES = ['AGENTS.md', 'CLAUDE.md'];
const PROGRAM =
  /^(\w+=\S* )*(npm|npx|pnpm|yarn|bun|deno|node|uv|poetry|python3?|pytest|tox|nox|ruff|mypy|go|golangci-lint|cargo|mvn|gradle|make|just|docker|dotnet|bundle|\.{0,2}[\w.-]*\/[\w./-]*(\.sh|gradlew|mvnw|python|pytest))( |$)/;
/** Examples to fill in, and commands that install, rewrite files or never end. */
const NOT_A_CHECK = /[<>{[]|\.\.\.(?<!\/\.\.\.)|…|path\/to|\b(install|add|watch|fix|write|update)\b| -u\b/;
const KINDS: [CheckKind, RegExp][] = [
  ['typecheck', /\b(type-?check|check[-:]types|tsc|mypy|pyright)\b/],
  ['lint', /\b(lint|eslint|ruff check|clippy|vet|flake8)\b|--check\b/],
  ['test', /\b(tests?|pytest|unittest|jest|vitest|mocha|tox|nox)\b/],
];

/** Commands in the code spans and blocks of the house rules. Prose is no promise that they run, so they are only offered. */
export async function commandsInHouseRules(
  root: Folder,
): Promise<{ kind: CheckKind; command: string; file: string }[]> {
  const found = [];
  for (const file of FILES) {
    const parts = (await root.text(file)).split(/^\s*```.*$/m);
    const lines = parts.flatMap((part, index) =>
      index % 2 ? part.split('\n') : [...part.matchAll(/`([^`\n]+)`/g)].map(([, code = '']) => code),
    );
    for (const line of lines) {
      const command = line.trim().replace(/^\$ /, '').replace(/\s#.*/, '').trim();
      const kind = KINDS.find(([, sign]) => sign.test(command))?.[0];
      if (kind && PROGRAM.test(command) && !NOT_A_CHECK.test(command)) found.push({ kind, command, file });
    }
  }
  return found;
}
