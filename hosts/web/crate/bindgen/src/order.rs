//! Puts a module's functions in an order that compresses well.

use std::cmp::Reverse;

use walrus::ModuleConfig;
use wasmparser::{BinaryReaderError, Parser, Payload};

/// About as many functions as can have an index of one byte, after the imported ones.
const SHORT_INDICES: usize = 112;

/// Settings for parsing `wasm`, with which it is written with its most called functions first, and
/// the others sorted by their bytes, so that like code lies together.
pub fn for_compression(wasm: &[u8]) -> Result<ModuleConfig, BinaryReaderError> {
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            // Functions are numbered from the imported ones on, and nothing else is imported.
            Payload::ImportSection(imports) => bodies.resize(imports.count() as usize, Vec::new()),
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes().to_vec()),
            _ => {}
        }
    }
    let mut config = ModuleConfig::new();
    config.function_order(move |_, functions| {
        functions.sort_by_key(|function| Reverse(function.uses()));
        let others = functions.get_mut(SHORT_INDICES..).unwrap_or_default();
        others.sort_by_key(|function| &bodies[function.id().index()]);
    });
    Ok(config)
}
