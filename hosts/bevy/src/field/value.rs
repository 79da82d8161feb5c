//! A property's value as a reflected one, and back.

use bevy::prelude::*;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant, VariantInfo};
use bevy::reflect::{PartialReflect, ReflectRef};
use timeline_tracks::scene::{PropertyKind, PropertyValue};

/// A type that is a fixed count of numbers.
trait Numbers: 'static {
    fn get(&self) -> Vec<f32>;
    fn set(&mut self, numbers: &[f32]);
}

macro_rules! numbers {
    ($($($sort:ty),+: |$it:ident| $get:expr, |$numbers:ident| $set:expr;)+) => {
        $(numbers!(@each [$($sort),+] $it $get, $numbers $set);)+

        fn as_numbers(field: &dyn PartialReflect) -> Option<&dyn Numbers> {
            $($(if let Some(it) = field.try_downcast_ref::<$sort>() { return Some(it); })+)+
            None
        }

        fn as_numbers_mut(field: &mut dyn PartialReflect) -> Option<&mut dyn Numbers> {
            $($(if field.try_downcast_ref::<$sort>().is_some() {
                return Some(field.try_downcast_mut::<$sort>()?);
            })+)+
            None
        }
    };
    (@each [$($sort:ty),+] $it:ident $get:expr, $numbers:ident $set:expr) => {
        $(impl Numbers for $sort {
            fn get(&self) -> Vec<f32> {
                let $it = *self;
                $get.to_vec()
            }

            fn set(&mut self, $numbers: &[f32]) {
                *self = $set;
            }
        })+
    };
}

numbers! {
    f32: |it| [it], |numbers| numbers[0];
    f64: |it| [it as f32], |numbers| numbers[0].into();
    u8, u16, u32, u64, usize, i8, i16, i32, i64, isize: |it| [it as f32], |numbers| numbers[0].round() as Self;
    Vec2, Vec3, Vec3A, Vec4: |it| it.to_array(), |numbers| Self::from_slice(numbers);
    Quat: |it| it.to_array(), |numbers| Self::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W));
    Srgba, LinearRgba: |it| it.to_f32_array(), |numbers| Self::from_vec4(Vec4::from_slice(numbers));
    Color: |it| it.to_srgba().to_f32_array(), |numbers| Srgba::from_vec4(Vec4::from_slice(numbers)).into();
}

/// Whether a property of this many numbers fits. A colour may leave out its opacity.
fn fits(field: &dyn PartialReflect, has: usize, count: usize) -> bool {
    let is_color = field.represents::<Color>()
        || field.represents::<Srgba>()
        || field.represents::<LinearRgba>();
    count == has || (is_color && count == 3)
}

/// `None` if the field cannot be a property of this sort.
pub(super) fn get(field: &dyn PartialReflect, kind: PropertyKind) -> Option<PropertyValue> {
    let numbers = |count| {
        let mut numbers = as_numbers(field)?.get();
        fits(field, numbers.len(), count).then(|| numbers.drain(..count).collect::<Vec<_>>())
    };
    Some(match (kind, field.reflect_ref()) {
        (PropertyKind::Number, _) => PropertyValue::Number(numbers(1)?[0]),
        (PropertyKind::Vector(count), _) => PropertyValue::Vector(numbers(count)?),
        (PropertyKind::Bool, _) => PropertyValue::Bool(*field.try_downcast_ref()?),
        (PropertyKind::Text, ReflectRef::Enum(it)) => PropertyValue::Text(it.variant_name().into()),
        (PropertyKind::Text, _) => {
            PropertyValue::Text(field.try_downcast_ref::<String>()?.as_str().into())
        }
    })
}

pub(super) fn set(field: &mut dyn PartialReflect, value: &PropertyValue) -> Result<(), String> {
    if get(field, value.kind()).is_none() {
        let (sort, kind) = (field.reflect_short_type_path(), value.kind());
        return Err(format!("the field is a `{sort}`, and the property is {kind}"));
    }
    let variants = field.get_represented_type_info().and_then(|info| info.as_enum().ok());
    let applied = match (value, variants) {
        (PropertyValue::Bool(value), _) => field.try_apply(value),
        (PropertyValue::Text(text), None) => field.try_apply(&text.to_string()),
        (PropertyValue::Text(name), Some(variants)) => match variants.variant(name) {
            Some(VariantInfo::Unit(_)) => {
                field.try_apply(&DynamicEnum::new(&**name, DynamicVariant::Unit))
            }
            _ => {
                return Err(format!(
                    "`{}` has no plain variant {name:?}",
                    variants.type_path_table().short_path()
                ));
            }
        },
        _ => {
            if let Some(field) = as_numbers_mut(field) {
                let mut numbers = field.get();
                numbers[..value.numbers().len()].copy_from_slice(value.numbers());
                field.set(&numbers);
            }
            Ok(())
        }
    };
    applied.map_err(|error| error.to_string())
}
