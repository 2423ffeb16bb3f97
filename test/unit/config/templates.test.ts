import assert from 'node:assert/strict';
import { configured, load, manifest } from './projects';

const scripts = (scripts) => ({ 'package.json': manifest(scripts) });
const checkOf = async (kind, command, files) =>
  (await load({ ...files, ...configured({ checks: [{ name: 'a', kind, command }] }) })).checks[0];
const title = (command, files) => [command, ...Object.values(files ?? {})].join(' with ');

describe('the focus worked out for', () => {
  const cases = [
    ['npm test', 'npm test -- {tests}', scripts({ test: 'node --test' })],
    ['npm test', 'node --import tsx --test {tests}', scripts({ test: 'node --import tsx --test test/' })],
    ['npm test', undefined, scripts({ pretest: 'tsc', test: 'node --test build/' })],
    ['npm test', undefined, scripts({ test: 'eslint . && jest' })],
    ['npm test', undefined, scripts({ test: 'npm test' })],
    ['npm test', 'npm run unit -- --runTestsByPath {tests}', scripts({ test: 'npm run unit', unit: 'jest' })],
    ['npm test -- --ci', 'npm test -- --ci --runTestsByPath {tests}', scripts({ test: 'jest' })],
    ['npm test --workspaces', undefined, scripts({ test: 'jest' })],
    ['yarn test', 'TZ=UTC yarn run jest --runTestsByPath {tests}', scripts({ test: 'TZ=UTC jest --coverage src' })],
    ['pnpm test', 'pnpm test {tests}', scripts({ test: 'vitest run' })],
    ['pnpm -r test', undefined, scripts({ test: 'vitest run' })],
    [
      'npm test',
      'npx --no-install mocha -r ./setup.js {tests}',
      scripts({ test: "mocha -r ./setup.js 'test/**/*.js'" }),
    ],
    ['npx mocha', undefined, { '.mocharc.yml': 'spec: test/**/*.js' }],
    ['npx mocha --strange value', undefined],
    ['npx tape test/*.js', 'npx tape {tests}'],
    ['node --test | tee log', undefined],
    ['node run.js', undefined],
    ['docker run image pytest', undefined],
    ['uv run pytest -q tests -m "not slow"', 'uv run pytest -q -m "not slow" {tests}'],
    ['python3 -m pytest', 'python3 -m pytest --no-cov {tests}', { 'tox.ini': 'addopts = --cov --cov-fail-under=90' }],
    [
      'pytest',
      'pytest --no-cov {tests}',
      { 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = [\n  "-q",\n\n  "--cov=shop",\n]\n' },
    ],
    ['pytest -q', 'pytest -q {tests}', { 'tox.ini': 'addopts = -ra\n\n[testenv]\ncommands =\n  pytest --cov=shop\n' }],
    ['pytest -x', 'pytest -x {tests}', { 'pytest.ini': 'addopts =\n  -ra\n  # --cov=shop\n' }],
    ['pytest --cov=shop', 'pytest --cov=shop --no-cov {tests}'],
    ['python3 -m unittest discover -v', 'python3 -m unittest -v {tests}'],
    ['python3 -m unittest discover -s tests', undefined],
    ['python3 manage.py test shop --noinput -v 2', 'python3 manage.py test {tests} --noinput -v 2'],
    ['go test -v ./...', 'go test -run {tests} -v ./...'],
    ['go test -run Fast ./...', undefined],
    ['cargo test --offline --no-fail-fast', 'cargo test --offline --no-fail-fast -- {tests}'],
    ['cargo test parser', undefined],
    ['./mvnw -B test', './mvnw -B test -Dtest={tests} -Dsurefire.failIfNoSpecifiedTests=false'],
    ['./gradlew cleanTest test --continue', './gradlew cleanTest test --tests {tests} --continue'],
    ['./gradlew test', undefined, { 'settings.gradle': "include 'a', 'b'" }],
  ];
  for (const [command, focus, files] of cases)
    it(title(command, files), async () => {
      const check = await checkOf('test', command, files);
      assert.deepEqual([check.focus, check.focusIsExplicit], [focus, false]);
    });
});

describe('the fix worked out for', () => {
  const cases = [
    ['npm run lint', 'npx --no-install eslint --ext .ts --fix {files}', scripts({ lint: 'eslint src --ext .ts' })],
    [
      'pnpm lint',
      'pnpm exec eslint --fix {files} && pnpm exec prettier . --write',
      scripts({ lint: 'eslint . && tsc && prettier --check .' }),
    ],
    ['npm run lint', undefined, scripts({ lint: 'cd web && eslint .' })],
    ['.venv/bin/python -m ruff check .', '.venv/bin/python -m ruff check --fix {files}'],
    ['ruff format --check src', 'ruff format src'],
    ['test -z "$(gofmt -l .)"', 'go fmt ./...'],
    ['cargo fmt --all -- --check', 'cargo fmt --all'],
    ['./lint', undefined],
  ];
  for (const [command, fix, files] of cases)
    it(title(command, files), async () => assert.equal((await checkOf('lint', command, files)).fix, fix));
});
