// Calls that reach beyond the project, by `lineOf` them.

/** These change the machine, or make environments of their own. */
export const INSTALLS_TOOLS =
  /^(?:(?:go|cargo|gem|pipx|brew|apt|apt-get) install|(?:npm|pnpm|yarn|bun) link|rustup (?:\w+ )?(?:add|install|update|default)|tox|nox|nix-shell|nix develop) /;
export const RELEASES = /^(?:(?:npm|pnpm|yarn|cargo|deno|jsr|poetry|uv) publish|(?:git|gem|docker) push|twine upload) /;
/** These send coverage or the list of dependencies to a service, or reinstall to weigh them. A script checks the code the same without them. */
export const ONLY_SENDS =
  /^(?:codecov|codecovcli|coveralls|php-coveralls|goveralls|codacy-coverage|cost-of-modules|npm(?:@\S+)? audit) /;
