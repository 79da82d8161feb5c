//! Saves, as JSON.

use crate::{Error, ErrorKind, Host, Result};

impl Host {
    /// The stage's state.
    pub fn save(&self) -> Result<String> {
        serde_json::to_string(&self.stage.save()).map_err(|it| Error::new(ErrorKind::Refused, it))
    }

    /// Goes on from a save, on a stage that has the same actors and plays. Nothing fires again.
    pub fn restore(&mut self, save: &str) -> Result {
        let save = serde_json::from_str(save)
            .map_err(|error| Error::new(ErrorKind::Value, format!("this is no save: {error}")))?;
        Ok(self.stage.restore(&save).map(drop)?)
    }
}
