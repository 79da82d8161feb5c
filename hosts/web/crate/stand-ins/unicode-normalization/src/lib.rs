//! Takes the place of `unicode-normalization` in the web package, so that no page downloads tables
//! that its browser has. Unicode never changes a character's normal form once it is assigned.

use std::sync::OnceLock;

/// Gives a text in NFC. It is set as the module starts: to depend on wasm-bindgen here would put that
/// crate's comparisons of numbers in the way of the engine's type inference.
pub static COMPOSE: OnceLock<fn(&str) -> String> = OnceLock::new();

fn composed(text: &str) -> String {
    COMPOSE.get().expect("it is set as the module starts")(text)
}

pub fn is_nfc(text: &str) -> bool {
    composed(text) == text
}

pub trait UnicodeNormalization {
    fn nfc(self) -> impl Iterator<Item = char>;
}

impl UnicodeNormalization for &str {
    fn nfc(self) -> impl Iterator<Item = char> {
        composed(self).chars().collect::<Vec<_>>().into_iter()
    }
}
