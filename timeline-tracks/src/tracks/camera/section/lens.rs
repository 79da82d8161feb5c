//! The numbers of a lens, which may be written under `camera` or under `properties`.

use super::{CameraSpec, Lens};
use crate::document::{KeyPath, Problem};
use crate::kind::{ActorAsset, Load, Outcome};
use crate::scene::PropertyValue;

pub(super) fn read_lens(
    load: &mut Load,
    actor: &ActorAsset,
    spec: &CameraSpec,
    usual: Lens,
    at: &KeyPath,
) -> Outcome<Lens> {
    let written = [spec.fov, spec.near, spec.far, spec.focus_distance, spec.f_stop];
    let (mut numbers, mut outcome) = (usual.to_array(), Ok(()));
    for ((name, written), number) in Lens::NAMES.into_iter().zip(written).zip(&mut numbers) {
        let declared =
            actor.rig().find_property(name).map(|i| actor.rig().properties()[i].default());
        match lens_number(name, written, declared) {
            Ok(given) => *number = given.unwrap_or(*number),
            Err(problem) if written.is_some() => outcome = Err(load.error(&at.key(name), problem)),
            Err(problem) => {
                outcome = Err(load.error(&actor.path().key("properties").key(name), problem));
            }
        }
    }
    let lens = outcome.map(|()| Lens::from_array(numbers))?;
    if lens.far <= lens.near {
        let problem =
            format!("`far` must lie beyond `near`, but they are {} and {}", lens.far, lens.near);
        return Err(load.error(&at.key(if spec.far.is_some() { "far" } else { "near" }), problem));
    }
    Ok(lens)
}

/// One of the numbers, which may be written under `camera` or declared as a property.
fn lens_number(
    name: &str,
    written: Option<f32>,
    declared: Option<&PropertyValue>,
) -> Result<Option<f32>, Problem> {
    let number = match (written, declared) {
        (None, None) => return Ok(None),
        (Some(number), None) | (None, Some(&PropertyValue::Number(number))) => number,
        (Some(number), Some(same)) if *same == PropertyValue::Number(number) => number,
        (Some(_), Some(_)) => {
            let problem = Problem::new(format!("`{name}` has another value under `properties`"));
            return Err(
                problem.with_hint("remove that one: a lens's numbers are properties already")
            );
        }
        (None, Some(other)) => {
            return Err(format!("a camera's `{name}` is a number, not {}", other.kind()).into());
        }
    };
    if name == "fov" && (number <= 0.0 || number >= 180.0) {
        Err(format!("`fov` is in degrees, above 0 and below 180, not {number}").into())
    } else if number <= 0.0 {
        Err(format!("`{name}` must be above 0, not {number}").into())
    } else {
        Ok(Some(number))
    }
}
