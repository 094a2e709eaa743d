// Moved. This goes when export/plan imports from there.
export type * from "../../config/schemas/schema-types.js";
