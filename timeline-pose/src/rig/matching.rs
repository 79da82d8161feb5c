//! Finds the nodes and morph targets of one rig in another, by their names.

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Node, Rig, canonical_name};

/// How many ancestors are compared to tell namesakes apart.
const PATH_LENGTH: usize = 32;

/// For each node of `source`, the node of `target` that has its name, after the target's node map.
///
/// Where a name repeats, the nodes whose ancestors have the same names for longest go together.
/// Ancestors that only one of the rigs has are passed over. Of nodes that are still alike, the nth
/// goes to the nth.
pub(crate) fn match_nodes(source: &Rig, target: &Rig) -> Vec<Option<usize>> {
    let renamed: HashMap<_, _> = (target.adaptation().node_map.iter())
        .map(|(from, to)| (canonical_name(from), to.as_str()))
        .collect();
    // A name is known by the first of the target's nodes to have it.
    let mut names = [Vec::new(), vec![None; target.nodes().len()]];
    let mut namesakes = IndexMap::<usize, Vec<usize>>::new();
    let mut found = vec![None; source.nodes().len()];
    let mut mapped = Vec::new();
    for (index, node) in source.nodes().iter().enumerate() {
        let new_name = renamed.get(&canonical_name(node.name()));
        let to = target.find_node(new_name.unwrap_or(&node.name()));
        names[0].push(to.map(|to| target.find_nodes(target.nodes()[to].name())[0]));
        match (new_name, to) {
            // The map gives a path, which leaves no choice.
            (Some(path), Some(to)) if target.find_nodes(path).is_empty() => {
                found[index] = (!mapped.contains(&to)).then_some(to);
                mapped.push(to);
            }
            (_, Some(to)) => namesakes.entry(to).or_default().push(index),
            (_, None) => {}
        }
    }
    for &name in namesakes.keys() {
        for &node in target.find_nodes(target.nodes()[name].name()) {
            names[1][node] = Some(name);
        }
    }
    let paths = [paths(source, &names[0]), paths(target, &names[1])];
    for (name, theirs) in namesakes {
        let mut ours = target.find_nodes(target.nodes()[name].name()).to_vec();
        ours.retain(|node| !mapped.contains(node));
        // Mapped nodes choose first, so that they win over one that happens to have the name.
        let is_mapped =
            |&node: &usize| renamed.contains_key(&canonical_name(source.nodes()[node].name()));
        let (first, second): (Vec<_>, Vec<_>) = theirs.into_iter().partition(is_mapped);
        for theirs in [first, second] {
            [_, ours] = pair([theirs, ours], 0, &paths, &mut found);
        }
    }
    found
}

/// For each node, the nearest ancestor whose name both rigs have, with that name.
type Paths = Vec<Option<(usize, usize)>>;

fn paths(rig: &Rig, names: &[Option<usize>]) -> Paths {
    let mut paths = vec![None; names.len()];
    for node in rig.parents_first() {
        let parent = rig.nodes()[node].parent();
        paths[node] = parent.and_then(|it| names[it].map(|name| (it, name)).or(paths[it]));
    }
    paths
}

/// Pairs namesakes whose nearest `level` ancestors are named alike, and returns those left over.
fn pair(
    mut nodes: [Vec<usize>; 2],
    level: usize,
    paths: &[Paths; 2],
    found: &mut [Option<usize>],
) -> [Vec<usize>; 2] {
    let [theirs, ours] = nodes.each_ref().map(Vec::len);
    if theirs * ours > 1 && level < PATH_LENGTH {
        let mut branches = IndexMap::<Option<usize>, [Vec<usize>; 2]>::new();
        for (side, nodes) in std::mem::take(&mut nodes).into_iter().enumerate() {
            for node in nodes {
                let mut above = std::iter::successors(paths[side][node], |it| paths[side][it.0]);
                branches.entry(above.nth(level).map(|it| it.1)).or_default()[side].push(node);
            }
        }
        for (name, branch) in branches {
            let left =
                pair(branch, if name.is_some() { level + 1 } else { PATH_LENGTH }, paths, found);
            nodes.iter_mut().zip(left).for_each(|(nodes, left)| nodes.extend(left));
        }
        nodes.iter_mut().for_each(|nodes| nodes.sort_unstable());
    }
    let count = nodes[0].len().min(nodes[1].len());
    nodes[0].iter().zip(&nodes[1]).for_each(|(&from, &to)| found[from] = Some(to));
    nodes.map(|mut nodes| nodes.split_off(count))
}

/// For each morph target of `source`, the one of `target` with its name. `None` if either has no
/// names or both have the same, so that they go by their order.
pub(crate) fn match_morphs(source: &Node, target: &Node) -> Option<Vec<Option<usize>>> {
    let (theirs, ours) = (source.morph_names(), target.morph_names());
    // Some exporters write each target's number where it has no name.
    let are_names =
        |names: &[String]| names.iter().any(|name| !name.bytes().all(|it| it.is_ascii_digit()));
    if theirs == ours || !are_names(theirs) || !are_names(ours) {
        return None;
    }
    let (mut found, mut taken) = (vec![None; theirs.len()], vec![false; ours.len()]);
    for spelling in [canonical_name, loose_spelling] {
        let mut free = HashMap::<_, Vec<usize>>::new();
        for (index, name) in ours.iter().enumerate().rev().filter(|it| !taken[it.0]) {
            free.entry(spelling(name)).or_default().push(index);
        }
        for (name, found) in theirs.iter().zip(&mut found).filter(|it| it.1.is_none()) {
            *found = free.get_mut(&spelling(name)).and_then(Vec::pop);
            found.iter().for_each(|&index| taken[index] = true);
        }
    }
    Some(found)
}

impl Node {
    /// The index of the morph target with this name. Failing that, letter case and a deformer's name
    /// before it are ignored, and failing that the name may be the index itself.
    pub fn find_morph(&self, name: &str) -> Option<usize> {
        let spelled = |spelling: fn(&str) -> Cow<'_, str>| {
            let wanted = spelling(name);
            self.morph_names().iter().position(|it| spelling(it) == wanted)
        };
        let index = || name.parse().ok().filter(|&index| index < self.morph().len());
        spelled(canonical_name).or_else(|| spelled(loose_spelling)).or_else(index)
    }
}

/// A name in lower case, without the deformer that FBX puts before it, as in `blendShape1.jawOpen`.
/// A side or a number after a dot, as in `blink.L`, is part of the name.
fn loose_spelling(name: &str) -> Cow<'_, str> {
    let is_name = |it: &&str| it.len() > 2 && it.starts_with(char::is_alphabetic);
    let is_side = |it: &str| ["left", "right"].iter().any(|side| it.eq_ignore_ascii_case(side));
    let own = name.split_once('.').map(|it| it.1).filter(|it| is_name(it) && !is_side(it));
    canonical_name(own.unwrap_or(name)).to_lowercase().into()
}
