/** What an editor needs besides loading and playing. */

import { addExtras, engine, init, parse } from "./engine.js";
import { Loader } from "./loader.js";
import { readPackageFile, type Source } from "./source.js";

/** The JSON Schema of a sequence, as `timeline schema` prints it. */
export async function schema(): Promise<Record<string, unknown>> {
  const file = await readPackageFile(new URL("./generated/schema.json", import.meta.url));
  return parse(new TextDecoder().decode(file));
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
    await addExtras();
    const sequence = await loader.load(`${name}.yaml`);
    const text = sequence.inner.get().starter("hero", name, model);
    sequence.dispose();
    return text;
  } finally {
    loader.dispose();
  }
}
