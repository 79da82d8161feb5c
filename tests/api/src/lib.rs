//! Compares the libraries' public API with its stored listing. `.ci/api` runs this.
#![cfg(test)]

use std::collections::HashSet;
use std::path::Path;

/// The crates whose types may be in a signature. Each is re-exported or is as stable as `std`.
const PUBLIC_DEPENDENCIES: [&str; 15] = [
    "alloc",
    "core",
    "glam",
    "indexmap",
    "kira",
    "schemars",
    "serde",
    "serde_core",
    "serde_json",
    "std",
    "timeline_core",
    "timeline_document",
    "timeline_model",
    "timeline_pose",
    "timeline_tracks",
];

/// What a game links. `timeline_tracks` re-exports from all the others.
const LIBRARIES: [&str; 5] =
    ["timeline_core", "timeline_document", "timeline_pose", "timeline_model", "timeline_tracks"];

/// One line for each item. Left out are the methods of trait impls, which the trait fixes, and
/// the auto traits other than a missing `Send` or `Sync`.
fn listing(library: &str) -> Vec<String> {
    let folder = std::env::var_os("RUSTDOC_JSON").expect("run this through .ci/api");
    let json = Path::new(&folder).join(library).with_extension("json");
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
    let api = api.build().expect("rustdoc's JSON, from the Rust in `rust-version`");
    let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
    let trait_impls: HashSet<_> =
        api.items().filter(|item| is_trait_impl(&item.to_string())).map(|item| item.id()).collect();
    let is_noise = |line: &str| {
        let unlisted = ["Freeze", "Unpin", "UnwindSafe", "StructuralPartialEq"];
        unlisted.iter().any(|name| line.contains(&format!("{name} for ")))
            || ["Send", "Sync"]
                .iter()
                .any(|name| line.contains(&format!(" core::marker::{name} for ")))
    };
    let mut seen = HashSet::new();
    api.items()
        .map(|item| (item.parent_id(), item.to_string()))
        .filter(|(parent, line)| {
            let is_method = line.starts_with("pub fn");
            !(is_method && parent.is_some_and(|parent| trait_impls.contains(&parent)))
        })
        .map(|(_, line)| line)
        .filter(|line| !is_noise(line) && (is_trait_impl(line) || !line.starts_with("impl")))
        .filter(|line| seen.insert(line.clone()))
        .collect()
}

/// The first name of each path in a line.
fn crates_named(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !(c.is_alphanumeric() || "_:".contains(c)))
        .filter_map(|path| Some(path.split_once("::")?.0))
        .filter(|first| first.starts_with(char::is_lowercase))
}

#[test]
fn public_api_is_as_listed() {
    for library in LIBRARIES.into_iter().chain(["timeline_render", "timeline_cli"]) {
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(library, listing(library).join("\n"));
        });
    }
}

#[test]
fn no_private_dependency_is_in_a_signature() {
    assert!(crates_named("pub fn a::B<T>::c(T::D) -> &e::F").eq(["a", "e"]));
    let mut lines = LIBRARIES.map(listing).concat();
    lines.retain(|line| crates_named(line).any(|name| !PUBLIC_DEPENDENCIES.contains(&name)));
    assert!(lines.is_empty(), "{lines:#?}");
}
