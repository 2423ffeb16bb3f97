/** What a guard has against a patch or a result. */
export interface Objection {
  /** The rule's name, such as `protected-path` or `special-case`. */
  kind: string;
  /**
   * `forbidden`: refused whoever asks. `protected` and `warning`: a person may overrule it, and it is refused when
   * nobody is watching. `note`: a hint for the second reader and the report, which blocks nothing.
   */
  level: 'forbidden' | 'protected' | 'warning' | 'note';
  path: string | null;
  /** In the new text. */
  line?: number;
  /** One sentence that serves the user and the model alike. */
  message: string;
}

export function isBlocker({ level }: Objection): boolean {
  return level !== 'note';
}
