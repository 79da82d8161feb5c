//! What one actor does over the run, and its nodes in the file.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use timeline_model::visibility_property;

use super::light::LightKeys;
use super::meshes::SourceFile;
use super::motion::{ChannelKeys, SamplePoint, TransformKeys};
use super::output::{Glb, LIGHTS, VISIBLE, children, named};
use crate::kind::ActorAsset;
use crate::scene::{ActorId, Pose, PropertyKind, PropertyValue};
use crate::stage::Run;
use crate::tracks::animation::Model;

pub(super) struct ActorKeys<'a> {
    asset: &'a ActorAsset,
    id: ActorId,
    /// A scale of 1 while it is active, and 0 while not.
    shown: ChannelKeys,
    placement: TransformKeys,
    /// Each with its morph weights.
    nodes: Vec<(TransformKeys, ChannelKeys)>,
    /// For each node: 1 while it is visible, and 0 while not. A property that hides it is in here too.
    visible: Vec<ChannelKeys>,
    light: Option<LightKeys>,
    fields: Vec<Field>,
    /// Its model, if that has expressions.
    expressive: Option<Arc<Model>>,
}

/// Where a field's values come from.
#[derive(Clone, Copy)]
enum Origin {
    Property(usize),
    /// An index into the material values of the model's expressions.
    Expressions(usize),
}

/// A value that is named after a field of the actor's model.
struct Field {
    origin: Origin,
    table: &'static str,
    /// In the model's table.
    index: usize,
    /// From that entry to the field.
    path: String,
    samples: ChannelKeys,
}

impl Field {
    fn named(origin: Origin, name: &str, kind: PropertyKind) -> Option<Self> {
        let tables = ["materials", LIGHTS].into_iter();
        let (table, rest) =
            tables.filter_map(|it| Some((it, name.strip_prefix(it)?.strip_prefix('/')?))).next()?;
        let (index, path) = rest.split_once('/')?;
        let index = index.parse().ok().filter(|_| (1..=4).contains(&kind.width()))?;
        Some(Self { origin, table, index, path: path.to_owned(), samples: ChannelKeys::default() })
    }
}

impl<'a> ActorKeys<'a> {
    pub(super) fn new(asset: &'a ActorAsset, id: ActorId) -> Self {
        let nodes = asset.rig().nodes().iter().map(|_| Default::default()).collect();
        let properties = asset.rig().properties().iter().enumerate();
        let mut fields: Vec<_> = properties
            .filter_map(|(at, it)| Field::named(Origin::Property(at), it.name(), it.kind()))
            .collect();
        let expressive = (asset.attachment::<Model>())
            .filter(|it| it.expressions().is_some() && it.rig().shares_nodes_with(asset.rig()));
        if let Some(expressions) = expressive.as_deref().and_then(Model::expressions) {
            let values =
                expressions.material_values(&Pose::rest(asset.rig())).into_iter().enumerate();
            let values = values.filter(|(_, (name, _))| asset.rig().find_property(name).is_none());
            fields.extend(values.filter_map(|(at, (name, rest))| {
                Field::named(Origin::Expressions(at), name, PropertyKind::Vector(rest.len()))
            }));
        }
        Self {
            asset,
            id,
            shown: ChannelKeys::default(),
            visible: asset.rig().nodes().iter().map(|_| ChannelKeys::default()).collect(),
            light: asset.attachment().map(|light| LightKeys::new(*light)),
            placement: TransformKeys::default(),
            nodes,
            fields,
            expressive,
        }
    }

    pub(super) fn record(&mut self, run: &Run, point: SamplePoint) {
        let Ok(actor) = run.stage().actor(self.id) else { return };
        self.shown.record(point, &[f32::from(actor.is_active()); 3]);
        self.placement.record(point, actor.placement());
        self.light.iter_mut().for_each(|light| light.record(actor, point));
        for (node, visible) in self.visible.iter_mut().enumerate() {
            visible.record(point, &[actor.is_visible(node).into()]);
        }
        let expressions = self.expressive.as_deref().and_then(Model::expressions);
        for (index, (motion, morph)) in self.nodes.iter_mut().enumerate() {
            motion.record(point, actor.pose().local(index));
            let shown = expressions.map(|it| it.morph(actor.pose(), index));
            morph.record(point, shown.as_deref().unwrap_or(actor.pose().morph(index)));
        }
        let values = expressions.map(|it| it.material_values(actor.pose())).unwrap_or_default();
        for Field { origin, path, samples, .. } in &mut self.fields {
            let value = match *origin {
                Origin::Property(index) => actor.pose().property(index),
                Origin::Expressions(index) => PropertyValue::Vector(values[index].1.clone()),
            };
            match value {
                PropertyValue::Bool(is_on) => samples.record(point, &[is_on.into()]),
                PropertyValue::Vector(rgb)
                    if rgb.len() == 3 && path.ends_with("baseColorFactor") =>
                {
                    samples.record(point, &[rgb[0], rgb[1], rgb[2], 1.0]);
                }
                value => samples.record(point, value.numbers()),
            }
        }
    }

    /// Adds the actor's nodes, and returns the top one.
    pub(super) fn write(
        &self,
        output: &mut Glb,
        sources: &mut HashMap<PathBuf, Option<SourceFile>>,
    ) -> usize {
        let model = self.asset.attachment::<Model>();
        let mut source = model.as_ref().and_then(|model| {
            let file = model.file()?;
            let note =
                |cause| format!("the meshes of `{}` are left out: {cause}", file.path().display());
            let open = || {
                SourceFile::open(model, file, output).map_err(|cause| output.note(note(cause))).ok()
            };
            sources.entry(file.path().to_owned()).or_insert_with(open).as_mut()
        });
        // Actors share a model's materials and lights, unless one has values of its own for them.
        let has_own = !self.fields.is_empty();
        source.iter_mut().filter(|_| has_own).for_each(|source| source.stop_sharing());

        let (rig, first) = (self.asset.rig(), output.count("nodes"));
        let children = children(rig, first);
        // A part that the sequence never shows is left out, since not every viewer can hide one.
        // What the model's own file hides, such as a collider, stays as it was.
        let is_never_shown = |node: usize| self.visible[node].is_always(&[0.0]);
        let is_hidden_in_file = |node| {
            let own = model.as_ref().map(|model| model.rig());
            let flag = own.and_then(|own| {
                Some(&own.properties()[own.find_property(&visibility_property(node))?])
            });
            flag.is_some_and(|flag| *flag.default() == PropertyValue::Bool(false))
        };
        let is_left_out = |node| {
            let mut lineage = std::iter::once(node).chain(rig.ancestors(node));
            is_never_shown(node) && !lineage.any(|it| is_never_shown(it) && is_hidden_in_file(it))
        };
        let (mut skins, mut has_lights) = (HashMap::new(), false);
        for (index, (node, (motion, morph))) in rig.nodes().iter().zip(&self.nodes).enumerate() {
            let mut written = named(node.name(), &children[index]);
            let top = rig.ancestors(index).last().unwrap_or(index);
            if let Some(source) =
                source.as_deref_mut().filter(|source| source.shows(top) && !is_left_out(index))
            {
                source.copy_mesh(index, &mut written, first, &mut skins, output);
                has_lights |= source.copy_extensions(index, &mut written, output);
            }
            if written.get("mesh").is_some() && !node.morph().is_empty() {
                morph.write(&mut written, "weights", "LINEAR", output);
            }
            motion.write(&mut written, output);
            output.add("nodes", written);
            // A property may show a node that the model's file hides.
            let has_property = rig.find_property(&visibility_property(index)).is_some();
            if has_property || ![0.0, 1.0].iter().any(|&it| self.visible[index].is_always(&[it])) {
                self.visible[index].write_field("nodes", first + index, VISIBLE, output);
            }
        }
        for Field { table, index, path, samples, .. } in &self.fields {
            let copy = source.as_deref().and_then(|source| source.copy_of(table, *index));
            copy.into_iter().for_each(|copy| samples.write_field(table, copy, path, output));
        }
        source.iter_mut().filter(|_| has_own).for_each(|source| source.stop_sharing());

        let mut actor = named(self.asset.name(), &children[rig.nodes().len()]);
        self.placement.write(&mut actor, output);
        self.light.iter().for_each(|light| light.write(&mut actor, output));
        let top = output.add("nodes", actor);
        if self.shown.is_always(&[1.0; 3]) {
            return top;
        }
        let mut switch = named(&format!("{} active", self.asset.name()), &[top]);
        self.shown.write(&mut switch, "scale", "STEP", output);
        let switch = output.add("nodes", switch);
        // A light of no size still shines.
        if has_lights || self.light.is_some() {
            self.shown.write_field("nodes", switch, VISIBLE, output);
        }
        switch
    }
}
