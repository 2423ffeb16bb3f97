import { options } from '../../shell/words';
import type { Ecosystem } from '../ecosystem';
import { byLine } from '../shared/calls';
import { locationOf } from '../shared/text';
import { detect, holds } from './detect';
import { GRADLE_FILES, gradle } from './gradle';
import { javac } from './javac';
import { languages } from './language';
import { maven } from './maven';
import { versions } from './versions';

const FRAME = /^\s*at (?:\S*\/)?((?:[\w$]+\.)*)[\w$]+\.[^.(]+\(([\w$]+\.(?:java|kt|scala|groovy)):(\d+)\)/;
/** Kotlin Multiplatform has a folder of tests for each target, such as `src/commonTest` and `src/iosArm64Test`. */
const KOTLIN_TESTS = /src\/[^/]+test\/(?:kotlin|java|resources)/;

export const jvm: Ecosystem = {
  name: 'jvm',
  languages,
  markers: ['pom.xml', ...GRADLE_FILES],
  detect,
  holds,
  paths: {
    testFolders: [/android[-_]?tests?|src\/it/, KOTLIN_TESTS],
    testClasses: [/(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.(?:java|kt|scala|groovy)/],
    sourceFolders: [/src\/(?:main|\w+Main)/],
    manifests: [/(?:pom|build)\.xml|.*\.gradle(?:\.kts)?|libs\.versions\.toml|gradle\.lockfile/],
    config: [
      /gradle\.properties|(?:gradlew|mvnw)(?:\.bat|\.cmd)?|junit-platform\.properties/,
      /(?:testng|checkstyle.*|spotbugs.*|pmd.*|.*-suppressions)\.xml|\.?(?:lint|detekt)-baseline\.\w+|detekt\.ya?ml/,
    ],
    configFolders: [/\.mvn|gradle\/wrapper|buildsrc/],
  },
  tools: [maven, gradle, javac, { name: 'ant', kindOf: byLine({ test: /^ant (?:-\S+ )*test $/ }) }],
  commands: {
    programs: /mvnw?|gradlew?/,
    interpreters: [{ names: /^java$/, runsNoFile: options('-version'), takesValue: options('-cp -classpath') }],
    codeFiles: /java|jar/,
    toolScripts: /^(?:gradlew|mvnw)$/,
  },
  dependencies: {
    declaredIn: /pom\.xml|build\.gradle(?:\.kts)?|libs\.versions\.toml|gradle-wrapper\.properties|\.java-version/,
    complaints: [
      [
        /JAVA_HOME (?:is not set|is set to an invalid|environment variable is not defined)/,
        'No JDK was found. Set JAVA_HOME',
      ],
      [
        /(?:Source|Target) option [\d.]+ is no longer supported|invalid (?:source|target) release|release version \d+ not supported|Detected JDK version .* is not in the allowed range|Cannot find (?:matching toolchain|a Java installation)|No matching toolchains found/i,
        'The project needs another version of the JDK. Install it, and set JAVA_HOME',
      ],
      [/requires Maven version [\d.]+/, 'The build needs a newer Maven. Install one'],
      [/SDK location not found/, 'The build needs the Android SDK. Install it, and set ANDROID_HOME'],
      [
        /Could not (?:resolve dependencies for project|resolve all (?:files|dependencies) for configuration)/,
        "The build's dependencies could not be fetched. Check the network and the repository settings",
      ],
    ],
  },
  versions,
  stack: {
    frames: [
      (text) => {
        const [, packageName = '', file, line] = FRAME.exec(text) ?? [];
        return file ? [locationOf(packageName.replaceAll('.', '/') + file, line)] : undefined;
      },
    ],
    foreign: /^\s*at .*(?:org\.(?:junit|gradle|apache\.maven)\.|java\.base[/@])/,
  },
  noise: /^(?:\[ERROR\](?:$| (?:->|To see|Re-run|For more|\[Help))|\[INFO\] (?:-+|Total time.*|Finished at.*)$)/,
};
