/** Why a file may not be looked at. The function's result is then unknown. */
export interface Refusal {
  readonly refused: string;
}

/** How the file functions reach files. Each path is as the configuration gave it, so it may be relative. */
export interface FileAccess {
  /** The content of a regular file, or nothing if there is none. */
  read(path: string): Uint8Array | undefined | Refusal;
  /** What is at a path, following links: a regular file, something else, or nothing. */
  kind(path: string): "file" | "other" | undefined | Refusal;
  /** The regular files at most `depth` levels below a folder, relative to it and with `/`. None if it is missing. */
  list(folder: string, depth: number): readonly string[] | Refusal;
  /** The absolute path, with `/`. */
  absolute(path: string): string | Refusal;
}
