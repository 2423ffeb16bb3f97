/** Where a statement or a definition begins, and what it is. Lines count from 1. */
export interface Head {
  /** Its first line, with any decorators. */
  first: number;
  /** Its first line of code after them, and the line that opens its body. */
  head: number;
  headEnd: number;
  name?: string;
  kind: 'container' | 'function' | 'statement';
  /** Absent where the file was read by its indentation. */
  parsed?: Parsed;
}

export interface Parsed {
  /** That of its node, inside any wrappers. */
  type: string;
  /** Offsets in the text: of its start on the line `head`, of the end of its signature, and of its end. */
  from: number;
  cut: number;
  to: number;
  /** What follows the signature. */
  rest?: 'body' | 'value';
  /** The parser has guessed at its extent, and may have taken in what follows. */
  hasError: boolean;
  /** Absent beyond the depth that is read. */
  children?: Head[];
}
