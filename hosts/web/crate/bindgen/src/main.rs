//! `timeline-web-bindgen MODULE.wasm FOLDER` writes `engine.js`, its types, and the two modules that
//! it runs. With `TIMELINE_WEB_NAMES` set they keep their functions' names, for a profile or a crash.

mod locals;
mod order;
mod split;

use std::{error::Error, fs, path::Path};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("usage: timeline-web-bindgen MODULE.wasm FOLDER".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .demangle(false)
        .reset_state_function(true)
        .omit_default_module_path(true)
        .generate_output()?;
    locals::renumber(output.wasm_mut());
    output.emit(folder)?;

    let (main_path, extras_path) =
        (Path::new(folder).join("engine_bg.wasm"), Path::new(folder).join("extras.wasm"));
    let whole = fs::read(&main_path)?;
    let mut config = order::for_compression(&whole)?;
    config.generate_name_section(std::env::var_os("TIMELINE_WEB_NAMES").is_some());
    config.generate_producers_section(false);
    let (mut main, mut extras) = (config.parse(&whole)?, config.parse(&whole)?);
    split::split(&mut main, &mut extras)?;
    main.emit_wasm_file(main_path)?;
    Ok(extras.emit_wasm_file(extras_path)?)
}

/// A Rust symbol as it is spelled in source.
fn demangled(symbol: Option<&str>) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol.unwrap_or_default()))
}
