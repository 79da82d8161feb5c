//! What the format's schema says of a value, so that a new kind of track gets a form for nothing.

use serde_json::Value as Json;
use timeline_tracks::edit::{Item, View};

use crate::items::track_of;

/// All the forms that one value may take.
#[derive(Clone)]
pub(super) struct ValueSchema<'a> {
    schema: &'a Json,
    forms: Vec<&'a Json>,
}

impl<'a> ValueSchema<'a> {
    fn new(schema: &'a Json, nodes: impl IntoIterator<Item = &'a Json>) -> Self {
        let (mut forms, mut next): (Vec<_>, _) = (nodes.into_iter().collect(), 0);
        while let Some(&form) = forms.get(next) {
            let named = form["$ref"].as_str().and_then(|it| schema.pointer(it.strip_prefix('#')?));
            let listed = ["anyOf", "oneOf", "allOf"].map(|key| form[key].as_array());
            for other in listed.into_iter().flatten().flatten().chain(named) {
                if !forms.iter().any(|it| std::ptr::eq(*it, other)) {
                    forms.push(other);
                }
            }
            next += 1;
        }
        Self { schema, forms }
    }

    pub fn of(schema: &'a Json, view: &View, item: Item) -> Self {
        let named = |name: &str| Self::new(schema, schema["definitions"].get(name));
        let track = track_of(view, item);
        let kind = track.map_or("", |track| track.kind());
        let is_layer = track.is_some_and(|track| track.fields().get("type").is_none());
        let track = named(&format!("{kind}_{}", if is_layer { "layer" } else { "track" }));
        match item {
            Item::Track(_) => track,
            Item::Clip(_) => track.key("clips").element(),
            Item::Marker(_) => named("Marker"),
            Item::Key(_) => named("Key_Value"),
            _ => Self::new(schema, [schema]),
        }
    }

    pub fn key(&self, key: &str) -> Self {
        let inner =
            |form: &&'a Json| form["properties"].get(key).or(form.get("additionalProperties"));
        Self::new(self.schema, self.forms.iter().filter_map(inner))
    }

    pub fn element(&self) -> Self {
        Self::new(self.schema, self.forms.iter().filter_map(|form| form.get("items")))
    }

    /// The keys that it may have as a map, in the schema's order.
    pub fn keys(&self) -> Vec<&'a str> {
        let keys = self.forms.iter().find_map(|form| form["properties"].as_object());
        keys.into_iter().flat_map(|it| it.keys()).map(String::as_str).collect()
    }

    /// Whether it is a map whose keys the author names.
    pub fn is_open(&self) -> bool {
        self.forms.iter().any(|form| form["additionalProperties"].is_object())
    }

    pub fn is_flag(&self) -> bool {
        let kind = self.forms.first().map(|form| &form["type"]);
        kind.is_some_and(|kind| *kind == "boolean" || kind[0] == "boolean")
    }

    pub fn keywords(&self) -> Vec<String> {
        let words = self.forms.iter().flat_map(|form| {
            form["enum"].as_array().into_iter().flatten().chain(form.get("const"))
        });
        words.filter_map(|word| Some(word.as_str()?.to_owned())).collect()
    }

    pub fn help(&self) -> &'a str {
        self.forms.iter().find_map(|form| form["description"].as_str()).unwrap_or_default()
    }

    /// The default, where the description gives it in a word.
    pub fn default_word(&self) -> &'a str {
        let told = self.help().split_once("Default: ").map_or("", |(_, rest)| rest);
        let word = told.trim_end_matches('.').trim_matches('`');
        if word.contains(' ') { "" } else { word }
    }
}
