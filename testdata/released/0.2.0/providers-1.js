import { changeSince, formatRequirementChanges, Problem, requirementChanges } from "tftree";

const change = changeSince("main");
if (change instanceof Problem) throw new Error(change.message);
const roots = [...requirementChanges(["infra/prod"], change)];
console.log(roots[0].status, roots[0].providers.get("registry.terraform.io/hashicorp/random").after); // added ~> 3.6
const comment = formatRequirementChanges(roots, "main", "markdown");
