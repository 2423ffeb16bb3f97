// Formatters and installers of git hooks that a build starts by itself, and how to keep them from the user's files.
import type { Call } from '../call';

/** A plug-in, its goal that rewrites, and the property that skips that. */
const MAVEN = [
  ['spotless-maven-plugin', 'apply', 'spotless.apply.skip'],
  ['fmt-maven-plugin', 'format', 'fmt.skip'],
  ['formatter-maven-plugin', 'format', 'formatter.skip'],
  ['impsort-maven-plugin', 'sort', 'impsort.skip'],
  ['sortpom-maven-plugin', 'sort', 'sort.skip'],
  ['license-maven-plugin', 'format', 'license.skip'],
  ['git-build-hook-maven-plugin', 'install', 'gitbuildhook.install.skip'],
  ['git-build-hook-maven-plugin', 'configure', 'gitbuildhook.gitconfig.skip'],
  ['git-code-format-maven-plugin', 'install-hooks', 'gcf.skipInstallHooks'],
] as const;

const GRADLE = /\b(?:dependsOn|finalizedBy)\b.*?\b(spotless\w*Apply|ktlintFormat|(?:install|add|copy)\w*Hooks?)\b/g;

export async function againstMavenFormatters({ args, folder }: Call): Promise<string[]> {
  const poms = await Promise.all(folder.lineage().map((place) => place.text('pom.xml')));
  const plugins = poms
    .join()
    .replace(/<!--[^]*?-->/g, '')
    .split('</plugin>');
  return MAVEN.filter(([name, goal]) => plugins.some((it) => it.includes(`>${name}<`) && it.includes(`<goal>${goal}<`)))
    .map(([, , property]) => `-D${property}=true`)
    .filter((option) => !args.includes(option));
}

export async function againstGradleFormatters({ args, folder }: Call): Promise<string[]> {
  const text = (await folder.text('build.gradle', 'build.gradle.kts')).replace(/\/\/.*/g, '');
  const options = [...text.matchAll(GRADLE)].map(([, task]) => `--exclude-task=${task}`);
  return [...new Set(options)].filter((option) => !args.includes(option));
}
