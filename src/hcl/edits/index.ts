export { applyEdits } from "./apply.js";
export type { EditTarget } from "./container.js";
export { type Edit, replaceText } from "./edit.js";
export type { Placement } from "./insert.js";
export { type NewBlock, stringLiteral } from "./new-text.js";
export { addBlock, removeAttribute, setAttribute } from "./write.js";
