export { PatternIndex } from "../load/repository/pattern-index.js";
