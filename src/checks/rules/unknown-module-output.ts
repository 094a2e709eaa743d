export { unknownModuleOutput } from "./names/index.js";
