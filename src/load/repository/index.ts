// Where a repository ends, what it holds, and what may be read or quoted. It may be a stranger's pull request.
//
// `repositoryOf` finds the top by looking for `.git`, and never asks Git, which tracked files could mislead. The
// Repository knows what is tracked and ignored, and has the one rule for reads, `withholds`. `Files` applies that rule
// to every symlink, and `fileAccessOf` to the file functions. `changeSince` compares the working tree with a merge
// base, and shows the old side as a file system. Only git.ts starts Git.
export { changeSince, type GitChange, GitFailure } from "./change.js";
export { checkoutGaps, whyNotCheckedOut } from "./checkout.js";
export { fileAccessIn, fileAccessOf } from "./file-access.js";
export { type FolderContents, holdsModule, makesModule, SKIPPED_FOLDERS } from "./listing.js";
export {
  type FilePurpose,
  isIgnoredForUser,
  lookUpwards,
  type Repository,
  repositoryOf,
  repositoryOfUnit,
} from "./repository.js";
export { type Route, routeOf } from "./routes.js";
