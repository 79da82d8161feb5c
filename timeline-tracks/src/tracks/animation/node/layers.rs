use timeline_core::{Blend, PlayableBehaviour};

use crate::tracks::animation::Mask;

/// How one layer lies over what is beneath it. By default it overrides every channel that it keys.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    mask: Option<Mask>,
    additive: bool,
}

impl Layer {
    /// A layer that overrides every channel that it keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the layer to some nodes.
    #[must_use]
    pub fn with_mask(self, mask: impl Into<Option<Mask>>) -> Self {
        Self { mask: mask.into(), ..self }
    }

    /// Says whether the layer adds each clip's difference from its first frame, in the joints' own
    /// frames, instead of overriding.
    #[must_use]
    pub fn with_additive(self, additive: bool) -> Self {
        Self { additive, ..self }
    }

    /// The nodes that it is limited to.
    pub fn mask(&self) -> Option<&Mask> {
        self.mask.as_ref()
    }

    /// Whether it adds instead of overriding.
    pub fn is_additive(&self) -> bool {
        self.additive
    }

    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.mask.is_none() && !self.additive
    }
}

/// A node whose later inputs lie over its earlier ones, each by its weight and its [`Layer`].
///
/// Weights above 1 count as 1.
#[derive(Clone, Debug, Default)]
pub struct LayerMixer {
    layers: Vec<Layer>,
}

impl LayerMixer {
    /// A mixer with these layers for its first inputs. Any further input is a plain override.
    pub fn new(layers: impl IntoIterator<Item = Layer>) -> Self {
        Self { layers: layers.into_iter().collect() }
    }

    /// The settings of one input, if it has any.
    pub fn layer(&self, port: usize) -> Option<&Layer> {
        self.layers.get(port)
    }

    /// Changes the settings of one input, also while it plays.
    pub fn set_layer(&mut self, port: usize, layer: Layer) {
        if port >= self.layers.len() {
            self.layers.resize_with(port + 1, Layer::new);
        }
        self.layers[port] = layer;
    }
}

impl PlayableBehaviour for LayerMixer {
    fn blend(&self) -> Blend {
        Blend::Layers
    }
}
