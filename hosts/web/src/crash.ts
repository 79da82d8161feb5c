/** What is said when the engine stops in the middle of a call, which WebAssembly reports with no cause. */

import { TimelineError } from "./error.js";

const HINT =
  "every stage and sequence is lost, and can be loaded again; for the cause, give the same files to `timeline eval`";

/** The error to throw for what a call threw, if the engine has stopped and has not just refused. */
export function crashOf(thrown: unknown, call: string): TimelineError | undefined {
  if (!(thrown instanceof Error)) return undefined;
  // Browsers report a full call stack as a `RangeError`, or as Firefox's `InternalError`.
  const isStackFull = ["RangeError", "InternalError"].includes(thrown.name);
  if (!isStackFull && !(thrown instanceof WebAssembly.RuntimeError)) return undefined;
  const cause = isStackFull ? "ran out of stack" : "panicked or ran out of memory";
  return new TimelineError("crash", `the engine ${cause} in \`${call}\`\n  hint: ${HINT}`, {
    cause: thrown,
  });
}
