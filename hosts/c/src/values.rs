//! Numbers, transforms, and the values of parameters and properties.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use timeline_host::flatten;
use timeline_tracks::scene::{PropertyValue, Transform};
use timeline_tracks::timeline_core::ParameterValue;

use crate::lent::Arena;
use crate::pointers::{array, text};
use crate::status::{Failure, Result, TlStatus};

/// A time in flicks.
pub type TlTime = i64;

/// The flicks in a second. It divides evenly by every usual frame rate and sample rate.
// Without the cast the macro would be an `int`, which overflows at 4 s.
pub const TL_SECOND: TlTime = 705600000 as TlTime;

/// 0 for false. The library gives 1 for true, and takes any other number as true.
pub type TlBool = u32;

/// A point, a direction, a scale or a colour.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[expect(missing_docs, reason = "the axes")]
pub struct TlVector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[expect(missing_docs, reason = "the axes")]
pub struct TlQuaternion {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A scale, then a rotation, then a translation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct TlTransform {
    /// In metres.
    pub position: TlVector,
    /// One that you give is normalised if need be.
    pub rotation: TlQuaternion,
    /// A factor for each axis.
    pub scale: TlVector,
}

impl From<Transform> for TlTransform {
    fn from(transform: Transform) -> Self {
        bytemuck::cast(flatten(transform))
    }
}

/// A 4 by 4 matrix.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct TlMatrix {
    /// Column by column, so the translation is at 12, 13 and 14.
    pub m: [f32; 16],
}

/// Which field of a `TlValue` holds it.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum TlValueKind {
    /// `number`.
    Number = 0,
    /// `boolean`.
    Boolean = 1,
    /// `text`.
    Text = 2,
    /// `vector` and `length`. Only a property can be one.
    Vector = 3,
}

/// The value of a parameter or a property.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlValue {
    /// A `TlValueKind`.
    pub kind: u32,
    /// For a boolean.
    pub boolean: TlBool,
    /// For a number.
    pub number: f64,
    /// For text.
    pub text: *const c_char,
    /// For a vector or a colour.
    pub vector: *const f32,
    /// How many numbers the vector has.
    pub length: usize,
}

/// A parameter or a property, with its value.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlNamedValue {
    /// As in the file.
    pub name: *const c_char,
    /// Its value.
    pub value: TlValue,
}

const NUMBER: u32 = TlValueKind::Number as u32;
const BOOLEAN: u32 = TlValueKind::Boolean as u32;
const TEXT: u32 = TlValueKind::Text as u32;
const VECTOR: u32 = TlValueKind::Vector as u32;
const BLANK: TlValue = TlValue {
    kind: NUMBER,
    boolean: 0,
    number: 0.0,
    text: std::ptr::null(),
    vector: std::ptr::null(),
    length: 0,
};

impl TlValue {
    pub(crate) fn of_parameter(value: &ParameterValue, arena: &mut Arena) -> Self {
        match value {
            ParameterValue::Number(number) => Self { number: *number, ..BLANK },
            ParameterValue::Bool(on) => Self { kind: BOOLEAN, boolean: (*on).into(), ..BLANK },
            ParameterValue::Text(text) => Self { kind: TEXT, text: arena.text(text), ..BLANK },
        }
    }

    pub(crate) fn of_property(value: PropertyValue, arena: &mut Arena) -> Self {
        match value {
            PropertyValue::Number(number) => Self { number: number.into(), ..BLANK },
            PropertyValue::Bool(on) => Self::of_parameter(&on.into(), arena),
            PropertyValue::Text(text) => Self::of_parameter(&ParameterValue::Text(text), arena),
            PropertyValue::Vector(numbers) => {
                Self { kind: VECTOR, length: numbers.len(), vector: arena.array(numbers), ..BLANK }
            }
        }
    }

    /// The pointer that its kind names must be valid or null.
    pub(crate) unsafe fn parameter(&self) -> Result<ParameterValue> {
        match self.kind {
            NUMBER => Ok(self.number.into()),
            BOOLEAN => Ok((self.boolean != 0).into()),
            TEXT => Ok(unsafe { text("value.text", self.text) }?.into()),
            VECTOR => Err(Failure::new(TlStatus::Value, "a parameter cannot be a vector")),
            other => Err(not_a("TlValueKind", other)),
        }
    }

    /// On the terms of [`parameter`](Self::parameter).
    pub(crate) unsafe fn property(&self) -> Result<PropertyValue> {
        if self.kind == VECTOR {
            let numbers = unsafe { array("value.vector", self.vector, self.length) }?;
            return Ok(PropertyValue::Vector(numbers.to_vec()));
        }
        Ok(match unsafe { self.parameter() }? {
            ParameterValue::Number(number) => PropertyValue::Number(number as f32),
            ParameterValue::Bool(on) => PropertyValue::Bool(on),
            ParameterValue::Text(text) => PropertyValue::Text(text),
        })
    }
}

impl TlNamedValue {
    pub(crate) fn of_property((name, value): (&str, PropertyValue), arena: &mut Arena) -> Self {
        Self { name: arena.text(name), value: TlValue::of_property(value, arena) }
    }
}

/// The failure for a number that is none of an enum's.
pub(crate) fn not_a(name: &str, number: u32) -> Failure {
    Failure::new(TlStatus::Value, format_args!("{number} is no {name}"))
}
