/** What an editor needs besides loading and playing. */

import { engine, init, parse } from "./engine.js";
import { Loader } from "./loader.js";
import type { Source } from "./source.js";

/** The JSON Schema of a sequence, as `timeline schema` prints it. */
export async function schema(): Promise<Record<string, unknown>> {
  await init();
  return parse(engine.schema());
}

/** A first sequence, as `timeline new NAME.yaml` writes it. */
export async function starter(name: string): Promise<string> {
  await init();
  return engine.starter(name);
}

/**
 * A first sequence around the model at a path of `source`, as `timeline new MODEL` writes it.
 *
 * @throws {LoadError} if the model cannot be read.
 */
export async function starterAround(model: string, source: Source): Promise<string> {
  const name = model.replace(/^.*\/|\.[^./]*$/g, "");
  const loader = new Loader(source);
  loader.put(`${name}.yaml`, JSON.stringify({ actors: { hero: { model } } }));
  try {
    const sequence = await loader.load(`${name}.yaml`);
    const text = sequence.inner.get().starter("hero", name, model);
    sequence.dispose();
    return text;
  } finally {
    loader.dispose();
  }
}
