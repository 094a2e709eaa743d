export { type Visitor, walkModule } from "../config/walk/walk-module.js";
