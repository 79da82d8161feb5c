//! A VRM's expressions: weights that each drive morph targets and materials all over the model.

use timeline_pose::{Pose, Rig};

/// How a model's expressions show. Their weights are the morph weights of [one node](Self::node),
/// so they are keyed, blended and masked as any others are.
///
/// A host with a VRM runtime hands it that node's weights. Any other asks for
/// [`morph`](Self::morph) and [`material_values`](Self::material_values) when it draws.
#[derive(Clone, Debug)]
pub struct Expressions {
    pub(crate) node: usize,
    pub(crate) list: Vec<Expression>,
    /// Each value of a material that some expression changes, by its property's name, at rest.
    pub(crate) rests: Vec<(String, Vec<f32>)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Expression {
    #[cfg_attr(not(feature = "gltf"), expect(dead_code, reason = "only files have expressions"))]
    pub name: String,
    /// Whether it is wholly on above a weight of one half, and otherwise off.
    pub is_binary: bool,
    /// Which of the groups that others can hold back it is in: blinking, looking, or the mouth.
    pub group: Option<usize>,
    /// By group.
    pub overrides: [Override; 3],
    /// A node, one of its morph targets, and that target's weight when this is wholly on.
    pub morphs: Vec<(usize, usize, f32)>,
    /// An index into the rests, and that value when this is wholly on.
    pub values: Vec<(usize, Vec<f32>)>,
}

/// What an expression does to a group of others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(not(feature = "gltf"), expect(dead_code, reason = "only files have expressions"))]
pub(crate) enum Override {
    #[default]
    None,
    /// Turns them off while it has any weight.
    Block,
    /// Turns them down by its weight.
    Blend,
}

impl Expressions {
    /// The node whose morph targets are named after the expressions. It has no mesh.
    pub fn node(&self) -> usize {
        self.node
    }

    /// Whether a rig has the nodes and morph targets that these refer to, as the model's own does.
    pub fn fits(&self, rig: &Rig) -> bool {
        let count = |node: usize| rig.nodes().get(node).map_or(0, |node| node.morph().len());
        let mut binds = self.list.iter().flat_map(|expression| &expression.morphs);
        count(self.node) == self.list.len() && binds.all(|bind| bind.1 < count(bind.0))
    }

    /// The morph weights to draw a node's mesh with: its own in `pose`, plus what the expressions add.
    ///
    /// # Panics
    /// If they do not [fit](Self::fits) the pose's rig.
    pub fn morph(&self, pose: &Pose, node: usize) -> Vec<f32> {
        let mut morph = pose.morph(node).to_vec();
        if morph.is_empty() {
            return morph;
        }
        for (expression, weight) in self.shown(pose) {
            for &(_, target, share) in expression.morphs.iter().filter(|bind| bind.0 == node) {
                morph[target] += share * weight;
            }
        }
        morph
    }

    /// Each value of a material that expressions can change, as it is in `pose`. Its name is that of
    /// the property that would drive it, such as `materials/0/emissiveFactor`.
    ///
    /// # Panics
    /// If they do not [fit](Self::fits) the pose's rig.
    pub fn material_values(&self, pose: &Pose) -> Vec<(&str, Vec<f32>)> {
        let mut values: Vec<_> = self.rests.iter().map(|it| (&*it.0, it.1.clone())).collect();
        for (expression, weight) in self.shown(pose) {
            for (index, target) in &expression.values {
                let ends = self.rests[*index].1.iter().zip(target);
                for (value, (rest, target)) in values[*index].1.iter_mut().zip(ends) {
                    *value += (target - rest) * weight;
                }
            }
        }
        values
    }

    /// Each expression with the weight that it shows at, once others have held it back.
    fn shown<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = (&'a Expression, f32)> {
        let own = self.list.iter().zip(pose.morph(self.node)).map(|(expression, &weight)| {
            let on_or_off = f32::from(weight > 0.5);
            (expression, if expression.is_binary { on_or_off } else { weight.clamp(0.0, 1.0) })
        });
        let mut held = [0.0_f32; 3];
        for (expression, weight) in own.clone() {
            for (group, how) in expression.overrides.into_iter().enumerate() {
                held[group] += match how {
                    _ if expression.group == Some(group) => 0.0,
                    Override::None => 0.0,
                    Override::Block => f32::from(weight > 0.0),
                    Override::Blend => weight,
                };
            }
        }
        own.map(move |(expression, weight)| {
            let held = expression.group.map_or(0.0, |group| held[group].min(1.0));
            let held = if expression.is_binary { f32::from(held > 0.0) } else { held };
            (expression, weight * (1.0 - held))
        })
    }
}
