import { LANGUAGES } from '../../src/syntax/languages';
import { loadGrammars } from '../../src/syntax/parser';

/** For tests that read code without going through the reader or the guards, which load what they need. */
export const loadEveryGrammar = () => loadGrammars(LANGUAGES.map(({ extensions }) => `a.${extensions[0]}`));
