import { changedFiles, Problem, Workspace } from "tftree";

const changed = changedFiles("main");
if (changed instanceof Problem) throw new Error(changed.message);

const workspace = new Workspace(".", { exclude: ["examples"] });
for (const { directory, changes } of workspace.affected(changed).roots) {
  console.log(
    directory,
    changes.map(({ file }) => file),
  );
}
