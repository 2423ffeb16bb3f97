export interface Option {
  id: string;
  label: string;
  detail?: string;
}

/** Something that a run waits for a person to answer, other than a patch. `command` is a line to show exactly. */
export type Question = { id: string; text: string; detail?: string; command?: string } &
  /** With `initial` it is a list to edit, one item a line, or else with `isLine` a single line. */
  (
    | { kind: 'text'; initial?: string; isLine?: true; isOptional?: true }
    /** The first option is the suggested one. */
    | { kind: 'choice'; options: Option[] }
    /** All options start ticked. */
    | { kind: 'ticks'; options: Option[] }
  );

/** The text for `text`, one option id for `choice`, the ticked ids for `ticks`. */
export type Answer = string[];
