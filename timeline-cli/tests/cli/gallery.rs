//! Bad files, each with the message that its author gets.

use std::{fs, path::Path};

use crate::run::run_in;

// Windows would print its own separators.
#[cfg(unix)]
#[test]
fn each_bad_file_fails_with_its_pinned_message() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gallery");
    let files = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files: Vec<_> = files.filter(|file| file.ends_with(".yaml")).collect();
    assert!(!files.is_empty());
    for file in files {
        let ran = run_in(&folder, &["check", "--deny-warnings", &file], "");
        assert_eq!((ran.status, ran.out.as_str()), (1, ""), "{file}");
        insta::with_settings!({ snapshot_path => "../gallery/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(file.trim_end_matches(".yaml"), ran.err);
        });
    }
}
