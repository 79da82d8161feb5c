/** A call that the engine refused. It has changed nothing, unless its kind is `crash`. */
export class TimelineError extends Error {
  override name = "TimelineError";

  constructor(
    /**
     * `handle` is for an actor or a director that has been removed, and `index` for an array of the wrong length too.
     * A `crash` takes every stage and sequence with it. The engine starts again, so they can be loaded anew.
     */
    readonly kind: "handle" | "index" | "value" | "not_found" | "load" | "refused" | "crash",
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** An error or a warning about one place in one file. */
export interface Diagnostic {
  severity: "error" | "warning";
  file: string;
  /** From 1. A fault of the whole file has none. */
  line: number | null;
  /** In code points, from 1. */
  column: number | null;
  /** How many code points to mark. */
  length: number | null;
  /** The keys that lead to it, such as `tracks[0].actor`. */
  path: string;
  message: string;
  hint: string | null;
}

/** A sequence has errors. The message is the command line's report. */
export class LoadError extends TimelineError {
  override name = "LoadError";

  constructor(
    report: string,
    /** The errors, and the warnings too. */
    readonly diagnostics: readonly Diagnostic[],
  ) {
    super("load", report);
  }
}

/** @internal */
export function isCrash(error: unknown): error is TimelineError {
  return error instanceof TimelineError && error.kind === "crash";
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
