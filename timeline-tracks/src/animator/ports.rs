use super::Controller;

impl Controller {
    /// The name of the state that one port of a layer's mixer belongs to.
    pub(crate) fn state_at_port(&self, layer: usize, port: usize) -> Option<&str> {
        let states = &self.layers.get(layer)?.states;
        states.iter().rfind(|state| state.first_port <= port).map(|state| &*state.name)
    }
}
