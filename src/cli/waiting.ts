import { clearProgress, showProgress } from "./progress.js";

/** Keeps a line of progress on the terminal until `work` settles. */
export function whileWaiting<T>(text: () => string, work: Promise<T>): Promise<T> {
  const timer = setInterval(() => showProgress(text()), 100);
  return work.finally(() => {
    clearInterval(timer);
    clearProgress();
  });
}

/** The same for work that fetches provider packages. */
export function whileFetching<T>(start: (onProgress: (done: number, total: number) => void) => Promise<T>): Promise<T> {
  let text = "Looking for providers";
  const work = start((done, total) => {
    text = `Fetching provider packages ${done}/${total}`;
  });
  return whileWaiting(() => text, work);
}
