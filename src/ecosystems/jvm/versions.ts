import path from 'node:path';
import type { Versions } from '../ecosystem';
import { findProgram, realFile, textAt } from '../shared/programs';

export const versions: Versions = {
  async of(call, lookup) {
    if (!/^(?:java|mvnw?)$/.test(call.program)) return [];
    const place = lookup.placeOf(call);
    const isJava = call.program === 'java';
    const file = findProgram(isJava ? call.word : 'java', place);
    // Maven prefers `JAVA_HOME` to the `java` on PATH.
    const home = (isJava ? undefined : place.env.JAVA_HOME) ?? (file && path.join(await realFile(file), '../..'));
    const version = home && /^JAVA_VERSION="(.+)"/m.exec(await textAt(home, 'release'))?.[1];
    return version ? [`java ${version}`] : [];
  },
};
