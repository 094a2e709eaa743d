/** Why a text could not be parsed. The message is a full sentence that says what to write instead. */
export class Problem {
  constructor(readonly message: string) {}
}
