//! Leaves encoding_rs's tables of legacy encodings out of the module.
//!
//! The engine decodes only UTF-8 and UTF-16, which use none of them. The linker keeps them all the
//! same, since one `match` leads to every encoding's decoder.

use walrus::{ConstExpr, DataKind, Module, ir::Value};

/// The encodings that `UTF_8.decode` can pick, and those that it only compares with.
const ENCODINGS: [&str; 5] = ["UTF_8", "UTF_16BE", "UTF_16LE", "ISO_2022_JP", "REPLACEMENT"];

/// Drops the tables, each of which the linker has given a segment, and joins the other segments.
///
/// # Errors
/// The module names another encoding, whose text would be misread without its table.
pub fn drop_legacy_encodings(module: &mut Module) -> Result<(), String> {
    let (mut image, mut first, mut dropped) = (Vec::new(), None, 0);
    for data in module.data.iter() {
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(address)), .. } = data.kind
        else {
            return Err("a data segment has no fixed address".into());
        };
        // A segment is called `.rodata.SYMBOL`.
        let name = crate::demangled(data.name.as_deref().and_then(|it| it.splitn(3, '.').nth(2)));
        let encoding = name.strip_prefix("encoding_rs::").and_then(|it| it.strip_suffix("_INIT"));
        if let Some(encoding) = encoding.filter(|it| !ENCODINGS.contains(it)) {
            return Err(format!("the engine now uses {encoding}, which needs its table"));
        } else if name.starts_with("encoding_rs::data::") {
            dropped += 1;
            continue;
        }
        let (_, start) = *first.get_or_insert((data.id(), address));
        let at = usize::try_from(address - start).ok().filter(|&at| at >= image.len());
        image.resize(at.ok_or("the data segments are out of order")?, 0);
        image.extend(&data.value);
    }
    let (kept, _) = first.filter(|_| dropped > 0).ok_or("encoding_rs's tables were not found")?;
    let others: Vec<_> = module.data.iter().map(|it| it.id()).filter(|&id| id != kept).collect();
    for id in others {
        module.data.delete(id);
        for memory in module.memories.iter_mut() {
            memory.data_segments.remove(&id);
        }
    }
    module.data.get_mut(kept).value = image;
    Ok(())
}
