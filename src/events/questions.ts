export interface Option {
  id: string;
  label: string;
  detail?: string;
}

/** Something that a run waits for a person to answer, other than a patch. */
export type Question = { id: string; text: string; detail?: string } & (
  | { kind: 'text'; initial?: string }
  /** The first option is the suggested one. */
  | { kind: 'choice'; options: Option[] }
  /** All options start ticked. */
  | { kind: 'ticks'; options: Option[] }
);

/** The text for `text`, one option id for `choice`, the ticked ids for `ticks`. */
export type Answer = string[];
