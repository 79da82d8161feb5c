//! Tells a program that drives the window with a pointer where the widgets are.

use std::path::PathBuf;

use egui::{Context, FullOutput, Plugin};
use serde_json::json;

/// Names a file that gets, after each frame, the frame's number and each widget's name and rectangle.
const VARIABLE: &str = "TIMELINE_EDITOR_LAYOUT";

struct Layout(PathBuf);

impl Plugin for Layout {
    fn debug_name(&self) -> &'static str {
        "layout"
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        let nodes = output.platform_output.accesskit_update.iter().flat_map(|tree| &tree.nodes);
        let widgets = nodes.filter_map(|(_, node)| {
            let (name, rect) = (node.label().or(node.value())?, node.bounds()?);
            Some(json!({ "name": name, "rect": [rect.x0, rect.y0, rect.x1, rect.y1] }))
        });
        let layout =
            json!({ "frame": ctx.cumulative_frame_nr(), "widgets": Vec::from_iter(widgets) });
        let draft = self.0.with_extension("draft");
        if let Err(error) = std::fs::write(&draft, layout.to_string())
            .and_then(|()| std::fs::rename(draft, &self.0))
        {
            eprintln!("warning: cannot write {VARIABLE}: {error}");
        }
    }
}

pub(super) fn publish_if_asked(ctx: &Context) {
    if let Some(file) = std::env::var_os(VARIABLE) {
        ctx.enable_accesskit();
        ctx.add_plugin(Layout(file.into()));
    }
}
