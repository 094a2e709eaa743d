import { formatRange, type Piece, writtenRange } from "../../diagnostics/source.js";
import { type Edit, narrowed } from "../../hcl/edits/edit.js";
import type { EditRefusal } from "./refusal.js";

/** An edit of generated text, such as that of Terragrunt's `generate`, moved to where a person wrote that text. */
export function writtenEdit(given: Edit): Edit | EditRefusal {
  const { pieces } = given.source;
  if (!pieces) return given;
  const edit = given.start === given.end ? given : narrowed(given);
  const holds = ({ kind, start, end }: Piece): boolean => kind === "literal" && start <= edit.start && edit.end <= end;
  // An insertion between two pieces goes with the text that follows it.
  const piece = pieces.findLast(holds);
  if (!piece) {
    const place = writtenRange(edit);
    const message = `The text is computed at ${formatRange(place)}, so it has to be changed by hand.`;
    return { reason: "computed", path: place.source.filename, message };
  }
  const { source, start } = piece.origin;
  const shift = start - piece.start;
  return writtenEdit({
    source,
    start: edit.start + shift,
    end: edit.end + shift,
    text: piece.escape?.(edit.text) ?? edit.text,
  });
}
