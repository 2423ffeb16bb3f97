// Calls that reach beyond the project, by `lineOf` them.

/** These change the machine, or make environments of their own. */
export const INSTALLS_TOOLS = /^(?:(?:go|cargo|gem|pipx|brew|apt|apt-get) install|(?:npm|pnpm|yarn|bun) link|tox|nox) /;
export const RELEASES = /^(?:(?:npm|pnpm|yarn|cargo|deno|jsr|poetry|uv) publish|(?:git|gem|docker) push|twine upload) /;
/** A script checks the same without these. */
export const SENDS_COVERAGE = /^(?:codecov|codecovcli|coveralls|php-coveralls|goveralls|codacy-coverage) /;
