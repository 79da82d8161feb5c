//! Moves what few pages need to a second module, which shares the first one's memory and table.
//!
//! Some functions in the table are replaced by stand-ins, and whatever only they called goes with them.
//! Starting the second module puts them back. The stand-ins are in `../../src/extras.rs`.

use std::collections::HashSet;

use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, Function, FunctionId, FunctionKind,
    GlobalKind, ImportKind, ImportedFunction, Module, TableId, ir::Value, passes::gc,
};

use crate::demangled;

type Result<T = ()> = std::result::Result<T, String>;

/// The readers and decoders that are moved. WAV, MP3 and Ogg Vorbis stay.
const RARE: [&str; 6] =
    ["IsoMp4Reader", "AdtsReader", "FlacReader", "AacDecoder", "AlacDecoder", "FlacDecoder"];
/// Its methods are the same code as WAV's, so that only its constructor can go.
const AIFF: &str = "AiffReader";
/// A method of fewer instructions may have been merged with an equal one of a format that stays.
const LEAST_MOVED: u64 = 100;

/// Takes two copies of a module, and leaves one part in each.
pub fn split(main: &mut Module, extras: &mut Module) -> Result {
    let moved = put_stand_ins(main)?;
    gc::run(main);
    let kept: HashSet<_> = main.funcs.iter().map(|function| function.id().index()).collect();

    let (table, first, functions) = table_of(extras)?;
    let functions = functions.clone();
    import_all(extras, &kept);
    for place in moved {
        let offset = ConstExpr::Value(Value::I32(first + place as i32));
        let items = ElementItems::Functions(vec![functions[place]]);
        let element = extras.elements.add(ElementKind::Active { table, offset }, items);
        extras.tables.get_mut(table).elem_segments.insert(element);
    }
    gc::run(extras);
    export_imports(main, extras)
}

/// Returns the places in the table's list that it has changed.
fn put_stand_ins(module: &mut Module) -> Result<Vec<usize>> {
    let stand_in = |name: &str| {
        let path = format!("timeline_web::extras::{name}");
        let found = module.funcs.iter().find(|it| demangled(it.name.as_deref()) == path);
        found.map(Function::id).ok_or(format!("`{path}` was not found"))
    };
    let (reader, decoder) = (stand_in("absent_reader")?, stand_in("absent_decoder")?);
    let mut functions = table_of(module)?.2.clone();
    let mut moved = Vec::new();
    for (place, id) in functions.iter_mut().enumerate() {
        let function = module.funcs.get(*id);
        let FunctionKind::Local(body) = &function.kind else { continue };
        let name = demangled(function.name.as_deref());
        let is_rare = RARE.iter().any(|sort| name.contains(sort));
        let is_method = name.contains("::FormatReader>::") || name.contains("::AudioDecoder>::");
        // This small method calls its own decoder's `decode_ref`, so it equals no other's.
        let is_own = body.size() >= LEAST_MOVED || name.ends_with("::AudioDecoder>::decode");
        *id = if name.contains("::register_format") && (is_rare || name.contains(AIFF)) {
            reader
        } else if name.contains("::register_audio_decoder") && is_rare {
            decoder
        } else if (is_rare && is_method && is_own)
            || name.starts_with("timeline_web::extras::deferred::")
        {
            // Nothing calls these before the second module has started, so any stand-in will do.
            decoder
        } else {
            continue;
        };
        moved.push(place);
    }
    *table_of(module)?.2 = functions;
    Ok(moved)
}

/// The table of functions, the index at which its list begins, and the list.
fn table_of(module: &mut Module) -> Result<(TableId, i32, &mut Vec<FunctionId>)> {
    let found = module.elements.iter_mut().find_map(|it| match (&it.kind, &mut it.items) {
        (
            &ElementKind::Active { table, offset: ConstExpr::Value(Value::I32(first)) },
            ElementItems::Functions(functions),
        ) => Some((table, first, functions)),
        _ => None,
    });
    found.ok_or("the module has no table of functions".into())
}

/// Has a module import its state and the functions that are `kept`, and export and initialise nothing.
fn import_all(module: &mut Module, kept: &HashSet<usize>) {
    let Module { imports, exports, data, elements, .. } = module;
    (*imports, *exports, *data, *elements) = Default::default();
    module.start = None;

    // `export_imports` names those that turn out to be used.
    let mut import = |item: ImportKind| imports.add("engine", "", item);
    for function in module.funcs.iter_mut().filter(|it| kept.contains(&it.id().index())) {
        let (import, ty) = (import(function.id().into()), function.ty());
        function.kind = FunctionKind::Import(ImportedFunction { import, ty });
    }
    for memory in module.memories.iter_mut() {
        memory.data_segments.clear();
        memory.import = Some(import(memory.id().into()));
    }
    for table in module.tables.iter_mut() {
        table.elem_segments.clear();
        table.import = Some(import(table.id().into()));
    }
    for id in module.globals.iter().map(|global| global.id()).collect::<Vec<_>>() {
        module.globals.get_mut(id).kind = GlobalKind::Import(import(id.into()));
    }
}

/// Has `main` export each thing that `extras` imports. Both number them as the whole module did.
fn export_imports(main: &mut Module, extras: &mut Module) -> Result {
    for (count, import) in extras.imports.iter_mut().enumerate() {
        let item = match import.kind {
            ImportKind::Function(id) => {
                main.funcs.iter().find(|it| it.id().index() == id.index()).map(|it| it.id().into())
            }
            ImportKind::Table(id) => {
                main.tables.iter().find(|it| it.id().index() == id.index()).map(|it| it.id().into())
            }
            ImportKind::Global(id) => {
                let found = main.globals.iter().find(|it| it.id().index() == id.index());
                found.map(|it| it.id().into())
            }
            ImportKind::Memory(_) => main.memories.iter().next().map(|it| it.id().into()),
            ImportKind::Tag(_) => None,
        };
        let item: ExportItem = item.ok_or("the first module lacks what the second needs")?;
        import.name = count.to_string();
        main.exports.add(&import.name, item);
    }
    Ok(())
}
