// Where builds put what they make.

export const OUTPUT_FOLDER =
  /^(?:(?:dist|build|out|lib)(?:[-_.]\w+)?|_build|es|esm|cjs|umd|compiled|generated|target|obj|\w+-build-.+|\.(?:next|nuxt|output|svelte-kit))$/;
export const SOURCE_FOLDERS = ['src', 'source', 'lib'];
/** A built file's ending, and those of what it is compiled from. */
export const COMPILED: [RegExp, string[]][] = [
  [/(?:\.d\.[cm]?ts|\.[cm]?js)$/, ['.ts', '.tsx', '.mts', '.cts', '.jsx', '.coffee']],
  [/\.css$/, ['.scss', '.sass', '.less']],
  [/(?:_pb2(?:_grpc)?\.py|\.pb\.go)$/, ['.proto']],
];
export const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|json|vue|svelte|coffee|c|cc|cpp|h|hpp)$/;
