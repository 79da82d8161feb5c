//! Sets `cfg(corpus)` when the third-party files are at hand, so that without them the tests that
//! need them show as ignored.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(corpus)");
    println!("cargo::rerun-if-env-changed=TIMELINE_SHARED");
    if std::env::var_os("TIMELINE_SHARED").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }
}
