//! What a channel drives, named the plain way or by `KHR_animation_pointer`.

use serde_json::Value;

use super::tables::{Target, number};
use timeline_pose::{ChannelProperty, PropertyValue};

#[derive(PartialEq, Eq, Hash)]
pub enum Driven<'a> {
    Node(usize, ChannelProperty),
    /// Anything else in the file. It becomes a property of the actor, named by this pointer.
    Other(&'a str),
}

/// `None` for a target that only an unknown extension gives a meaning to.
pub fn driven(target: &Target) -> Option<Driven<'_>> {
    match target.extensions.as_ref().and_then(|extensions| extensions.pointer.as_ref()) {
        Some(pointer) => Some(node(&pointer.pointer).unwrap_or(Driven::Other(&pointer.pointer))),
        None => Some(Driven::Node(target.node?, property(target.path.as_str())?)),
    }
}

fn node(pointer: &str) -> Option<Driven<'static>> {
    let (index, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some(Driven::Node(index.parse().ok()?, property(path)?))
}

fn property(path: &str) -> Option<ChannelProperty> {
    Some(match path {
        "translation" => ChannelProperty::Position,
        "rotation" => ChannelProperty::Rotation,
        "scale" => ChannelProperty::Scale,
        "weights" => ChannelProperty::Morph,
        _ => ChannelProperty::MorphWeight(path.strip_prefix("weights/")?.parse().ok()?),
    })
}

/// The value that a pointer has when nothing animates it: the file's, else the specification's
/// default, else the first key.
pub fn rest_value(document: &Value, pointer: &str, first_key: &[f32]) -> PropertyValue {
    let (written, width) = (document.pointer(pointer), first_key.len());
    let field = pointer.rsplit('/').next().unwrap_or_default();
    if written.is_some_and(Value::is_boolean) || field == "visible" {
        return PropertyValue::Bool(written.and_then(Value::as_bool).unwrap_or(true));
    }
    let written: Option<Vec<f32>> = written.and_then(|written| match written {
        Value::Array(parts) => parts.iter().map(number).collect(),
        one => number(one).map(|one| vec![one]),
    });
    let numbers = (written.filter(|numbers| numbers.len() == width))
        .or_else(|| default(field).map(|each| vec![each; width]))
        .unwrap_or_else(|| first_key.to_vec());
    match numbers[..] {
        [one] => PropertyValue::Number(one),
        _ => PropertyValue::Vector(numbers),
    }
}

/// The default of a field of glTF or of one of Khronos's extensions, for each of its numbers.
fn default(field: &str) -> Option<f32> {
    const DEFAULTS: [(f32, &str); 8] = [
        (
            1.0,
            "baseColorFactor metallicFactor roughnessFactor emissiveStrength color intensity scale \
             strength attenuationColor specularFactor specularColorFactor diffuseFactor \
             glossinessFactor diffuseTransmissionColorFactor",
        ),
        (
            0.0,
            "emissiveFactor offset rotation innerConeAngle weights transmissionFactor thicknessFactor \
             clearcoatFactor clearcoatRoughnessFactor sheenColorFactor sheenRoughnessFactor \
             iridescenceFactor anisotropyStrength anisotropyRotation dispersion \
             diffuseTransmissionFactor",
        ),
        (0.5, "alphaCutoff"),
        (std::f32::consts::FRAC_PI_4, "outerConeAngle"),
        (1.5, "ior"),
        (1.3, "iridescenceIor"),
        (100.0, "iridescenceThicknessMinimum"),
        (400.0, "iridescenceThicknessMaximum"),
    ];
    let listed = DEFAULTS.into_iter().find(|(_, fields)| fields.split(' ').any(|it| it == field));
    listed.map(|(value, _)| value)
}
