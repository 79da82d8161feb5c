//! The actors and the camera, as one animated glTF scene.

use std::io::Write;

use timeline_tracks::files::gltf::{self, BakeError};

use super::take::Take;
use crate::failure::Failure;
use crate::terminal;

pub(super) fn write(take: &Take, out: &mut dyn Write) -> Result<(), Failure> {
    let baked = gltf::bake(&mut take.run()?, take.span()?).map_err(|error| match error {
        BakeError::Run(error) => error.into(),
        other => Failure::input(other),
    })?;
    baked.notes().iter().for_each(|note| terminal::warn(note.as_str()));
    Ok(out.write_all(baked.bytes())?)
}
