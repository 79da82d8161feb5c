//! The nodes of a text, from which an editor builds a tree that keeps every byte.

use super::{
    Text,
    outline::Shape,
    read::{Parsed, read},
};
use crate::{Diagnostics, KeyPath, Value};

/// One scalar, alias, list or map. The parts of a list or map follow it.
#[doc(hidden)]
#[derive(Debug)]
pub struct Part {
    pub form: Form,
    pub is_anchored: bool,
    pub value: Value,
}

#[doc(hidden)]
#[derive(Debug)]
pub enum Form {
    Scalar { spelling: Box<str>, is_plain: bool },
    Alias,
    List { items: usize },
    Map { entries: usize },
}

/// The nodes of a [decoded](super::decode) text in the order written, and the warnings about it.
///
/// # Errors
/// It is not one YAML document, or has a fault such as a duplicate key.
pub fn parts(top: &KeyPath, text: &str) -> Result<(Vec<Part>, Diagnostics), Diagnostics> {
    let Parsed { outline, values, diagnostics, .. } = read(Text::new(top, text), true)?;
    if diagnostics.has_errors() {
        return Err(diagnostics);
    }
    let nodes = &outline.nodes;
    let part = |(index, value): (usize, Value)| {
        let node = nodes.list[index];
        let form = match node.shape {
            Shape::Scalar { is_plain, .. } => {
                Form::Scalar { spelling: nodes.spelling(index).unwrap_or("").into(), is_plain }
            }
            Shape::Alias { .. } => Form::Alias,
            Shape::List { .. } => Form::List { items: nodes.children(index).count() },
            Shape::Map { .. } => Form::Map { entries: nodes.entries(index).count() },
        };
        Part { form, is_anchored: node.is_anchored, value }
    };
    Ok((values.into_iter().enumerate().map(part).collect(), diagnostics))
}
