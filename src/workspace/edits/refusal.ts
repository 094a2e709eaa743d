/** Why an edit is not made. */
export interface EditRefusal {
  /**
   * - `outside`: its file is not inside the folders that may be changed
   * - `generated`, `ignored`, `read-only`, `downloaded`, `not-utf-8`: its file is of that kind
   * - `computed`: it lies in text that is worked out, and not written anywhere as it stands
   * - `overlap`: another edit changes the same text
   * - `worse`: some root would be the worse for it
   */
  readonly reason:
    | "outside"
    | "generated"
    | "ignored"
    | "read-only"
    | "downloaded"
    | "not-utf-8"
    | "computed"
    | "overlap"
    | "worse";
  /** The file that the edit is for. */
  readonly path: string;
  /** One or two whole sentences. */
  readonly message: string;
}
