use super::{ActorAsset, Load, Outcome};
use crate::document::{KeyPath, Spec};

/// Owns keys outside the tracks: at the top of a file, such as `buses`, or on actors, such as
/// `camera`. What it reads reaches its kind through [`Load::state`] or [`Load::attach`].
///
/// Every section's [`read_file`](Self::read_file) is called, then every section's
/// [`read_actor`](Self::read_actor), in the order registered; then the tracks are built.
pub trait Section: Send + Sync + 'static {
    /// Its keys at the top of a file, or [`NoKeys`](crate::document::NoKeys).
    type File: Spec;
    /// Its keys on an actor, or [`NoKeys`](crate::document::NoKeys).
    type Actor: Spec;

    /// Called for each included file and last for the sequence's own, whose names should win.
    /// The actors exist by now.
    ///
    /// # Errors
    /// An error was reported.
    fn read_file(&self, _load: &mut Load, _spec: Self::File, _top: &KeyPath) -> Outcome {
        Ok(())
    }

    /// Called for every actor, whether or not it has any of these keys.
    ///
    /// # Errors
    /// An error was reported.
    fn read_actor(&self, _load: &mut Load, _actor: &ActorAsset, _spec: Self::Actor) -> Outcome {
        Ok(())
    }

    /// Called once all tracks are built, for checks that need the whole sequence.
    ///
    /// # Errors
    /// An error was reported.
    fn finish(&self, _load: &mut Load) -> Outcome {
        Ok(())
    }
}
