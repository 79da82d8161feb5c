//! `timeline-web-bindgen MODULE.wasm FOLDER` writes `engine.js`, its types and its module.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("usage: timeline-web-bindgen MODULE.wasm FOLDER".into());
    };
    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(std::env::var_os("TIMELINE_WEB_NAMES").is_none())
        .remove_producers_section(true)
        .generate(folder)?;
    Ok(())
}
