//! Finds the field that a spelling such as `lamp/PointLight.intensity` means.

use std::any::TypeId;

use bevy::asset::{ReflectAsset, ReflectHandle, UntypedAssetId};
use bevy::ecs::reflect::{ReflectComponent, ReflectResource};
use bevy::prelude::*;
use bevy::reflect::{OffsetAccess, ParsedPath, PartialReflect, ReflectPath};
use timeline_tracks::document::Problem;
use timeline_tracks::scene::Rig;

use super::shared::{Address, Owner};

pub(super) struct FieldPath {
    node: Option<usize>,
    type_id: TypeId,
    type_name: &'static str,
    component: ReflectComponent,
    is_resource: bool,
    steps: Vec<OffsetAccess>,
}

/// The last asset that a path passes into, and how many steps lie before it.
type InAsset = (ReflectAsset, UntypedAssetId, usize);

/// Splits a spelling into its node, its type and the rest.
fn split(spelling: &str) -> (Option<&str>, &str, &str) {
    let (node, field) = spelling.rsplit_once('/').map_or((None, spelling), |it| (Some(it.0), it.1));
    let (type_name, rest) = field.split_at(field.find(['.', '[']).unwrap_or(field.len()));
    (node, type_name, rest)
}

/// Whether a property's name is meant as a field: a type's name, and a path within it.
pub(super) fn is_spelling(name: &str) -> bool {
    let (_, type_name, rest) = split(name);
    (type_name.starts_with(char::is_uppercase) || type_name.contains("::")) && !rest.is_empty()
}

impl FieldPath {
    pub fn parse(world: &World, rig: &Rig, spelling: &str) -> Result<Self, String> {
        let (node, type_name, rest) = split(spelling);
        let names = || rig.nodes().iter().map(|node| node.name());
        let find = |name| {
            rig.find_node_or_role(name).ok_or_else(|| Problem::unknown("node", name, names()))
        };
        let node = node.map(find).transpose().map_err(|problem| problem.to_string())?;
        let registry = world.resource::<AppTypeRegistry>().read();
        let found = registry.get_with_short_type_path(type_name);
        let Some(found) = found.or_else(|| registry.get_with_type_path(type_name)) else {
            let components = registry.iter_with_data::<ReflectComponent>();
            let names = components.map(|(it, _)| it.type_info().type_path_table().short_path());
            return Err(match registry.is_ambiguous(type_name) {
                true => format!("several types are named `{type_name}`; give its whole path"),
                false => {
                    Problem::unknown("reflected type", type_name, Vec::from_iter(names)).to_string()
                }
            });
        };
        let component = found.data::<ReflectComponent>().cloned().ok_or_else(|| {
            format!("`{type_name}` has neither `#[reflect(Component)]` nor `#[reflect(Resource)]`")
        })?;
        Ok(Self {
            node,
            type_id: found.type_id(),
            type_name: found.type_info().type_path_table().short_path(),
            component,
            is_resource: found.data::<ReflectResource>().is_some(),
            steps: ParsedPath::parse(rest).map_err(|error| error.to_string())?.0,
        })
    }

    /// The entity that has the component, or that holds the resource.
    fn holder(
        &self,
        world: &World,
        actor: Entity,
        nodes: &[Option<Entity>],
    ) -> Result<Entity, String> {
        let id = world.components().get_valid_id(self.type_id);
        let holder = match self.node {
            _ if self.is_resource => id.and_then(|id| world.resource_entities().get(id)),
            Some(node) => nodes.get(node).copied().flatten(),
            None => Some(actor),
        };
        let has_it =
            |it: &Entity| world.get_entity(*it).is_ok_and(|it| self.component.contains(it));
        // A node's meshes and lights are on entities of their own, just under it.
        let below = holder.map_or(&[][..], |holder| crate::space::children(world, holder));
        let below = below.iter().copied().filter(|child| !nodes.contains(&Some(*child)));
        let holder = holder.into_iter().chain(below).find(has_it);
        let holder = holder.ok_or_else(|| format!("there is no `{}`", self.type_name))?;
        match id.and_then(|id| world.components().get_info(id)).is_some_and(|it| it.mutable()) {
            true => Ok(holder),
            false => Err(format!("`{}` is immutable", self.type_name)),
        }
    }

    fn walk<'w>(
        &self,
        world: &'w World,
        holder: Entity,
    ) -> Result<(&'w dyn PartialReflect, Option<InAsset>), String> {
        let component = self.component.reflect(world.entity(holder)).ok_or("it is gone")?;
        let (mut value, mut in_asset) = (component.as_partial_reflect(), None);
        for (index, step) in self.steps.iter().enumerate() {
            if let Some((asset, id)) = asset_of(world, value) {
                value = asset.get(world, id).ok_or("its asset is not loaded")?.as_partial_reflect();
                in_asset = Some((asset, id, index));
            }
            let step = ParsedPath(vec![step.clone()]);
            value = step.reflect_element(value).map_err(|error| error.to_string())?;
        }
        Ok((value, in_asset))
    }

    pub fn get<'w>(
        &self,
        world: &'w World,
        actor: Entity,
        nodes: &[Option<Entity>],
    ) -> Result<(&'w dyn PartialReflect, Address), String> {
        let holder = self.holder(world, actor, nodes)?;
        let (value, in_asset) = self.walk(world, holder)?;
        let (owner, from) = match in_asset {
            Some((_, id, from)) => (Owner::Asset(id), from),
            None => (Owner::Component(holder, self.type_id), 0),
        };
        let steps = self.steps[from..].iter().map(|step| step.access.clone()).collect();
        Ok((value, Address { owner, steps }))
    }

    pub fn edit<R>(
        &self,
        world: &mut World,
        actor: Entity,
        nodes: &[Option<Entity>],
        edit: impl FnOnce(&mut dyn PartialReflect) -> Result<R, String>,
    ) -> Result<R, String> {
        let holder = self.holder(world, actor, nodes)?;
        let (root, from) = match self.walk(world, holder)?.1 {
            Some((asset, id, from)) => (asset.get_mut(world, id), from),
            None => (self.component.reflect_mut(world.entity_mut(holder)).map(Mut::into_inner), 0),
        };
        let (root, path) = (root.ok_or("it is gone")?, ParsedPath(self.steps[from..].to_vec()));
        edit(path.reflect_element_mut(root.as_partial_reflect_mut()).map_err(|it| it.to_string())?)
    }
}

/// What a value leads to, if it is a handle of a reflected asset.
fn asset_of(world: &World, value: &dyn PartialReflect) -> Option<(ReflectAsset, UntypedAssetId)> {
    let (value, registry) =
        (value.try_as_reflect()?.as_any(), world.resource::<AppTypeRegistry>().read());
    let handle = registry.get_type_data::<ReflectHandle>(value.type_id())?;
    let asset = registry.get_type_data::<ReflectAsset>(handle.asset_type_id())?;
    Some((asset.clone(), handle.downcast_handle_untyped(value)?.id()))
}
