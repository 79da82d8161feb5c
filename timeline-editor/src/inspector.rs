//! The fields of one item, as they are written, with what they come to.

mod form;
mod shape;

use egui::{Frame, Key, Label, RichText, ScrollArea, Ui};
use timeline_tracks::{
    document::{Severity, Value},
    edit::{Edit, EditError, EditSession, Field, Item, View, parse_value},
    kind::Registry,
};

use crate::{
    catalog::Catalog,
    items::{time_of, track_of},
    proposal::refusal,
    theme, timecode,
};
use form::{Form, Typing, set};
use shape::ValueSchema;

/// The most lines of an item's source that are shown.
const SOURCE_LINES: usize = 12;

/// A form for any item of an [`EditSession`], made from the schema of the registry's kinds.
pub struct Inspector {
    schema: serde_json::Value,
    draft: Option<TypedText>,
    /// Why the last change to a field was refused.
    fault: Option<(Item, Field, String)>,
    /// What was last renamed, and its new name.
    renamed: Option<(Field, String)>,
}

/// What is being typed.
struct TypedText {
    id: egui::Id,
    item: Item,
    field: Field,
    text: String,
    typing: Typing,
}

impl Inspector {
    /// For sessions whose loader has this registry.
    pub fn new(registry: &Registry) -> Self {
        let schema = serde_json::from_str(&registry.schema()).unwrap_or_default();
        Self { schema, draft: None, fault: None, renamed: None }
    }

    /// Shows an item, and makes the changes that the user asks for.
    ///
    /// # Errors
    /// A change was refused. The form says so too.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut EditSession,
        item: Item,
    ) -> Result<(), EditError> {
        self.show_part(ui, session, item, None)
    }

    /// Shows what the sequence, or a file that it includes, declares under a top-level key such as
    /// `actors` or `marks`.
    ///
    /// # Errors
    /// A change was refused. The form says so too.
    pub fn show_declared(
        &mut self,
        ui: &mut Ui,
        session: &mut EditSession,
        section: &str,
        name: &str,
    ) -> Result<(), EditError> {
        self.show_part(ui, session, Item::Sequence, Some((section, name)))
    }

    /// What the user has renamed since this was last called, and its new name.
    pub fn take_renamed(&mut self) -> Option<(Field, String)> {
        self.renamed.take()
    }

    fn show_part(
        &mut self,
        ui: &mut Ui,
        session: &mut EditSession,
        item: Item,
        declared: Option<(&str, &str)>,
    ) -> Result<(), EditError> {
        if ui.input(|it| it.key_pressed(Key::Escape)) {
            self.draft = None;
        }
        self.fault.take_if(|(of, ..)| *of != item);
        let (view, file) = (session.view().clone(), session.path().to_owned());
        let mut form = Form {
            catalog: Catalog { view: &view, file: &file },
            item,
            draft: &mut self.draft,
            left: None,
            fault: self.fault.as_ref(),
            change: None,
            has_let_go: false,
            actor: None,
            declared: declared.map(|(_, name)| name),
        };
        let (mut root, mut fields) = (Field::default(), view.fields(item).unwrap_or(&Value::Null));
        let (mut shape, empty) =
            (ValueSchema::of(&self.schema, &view, item), Value::Map(Default::default()));
        match declared
            .and_then(|(section, name)| Some((section, name, view.declaration(section, name)?)))
        {
            Some((section, name, (home, value))) => {
                (root, shape) = (root.key(section).key(name), shape.key(section).key(name));
                fields = if value.is_null() { &empty } else { value };
                form.title(ui, &root, name);
                let home = home
                    .file_name()
                    .filter(|_| home != file)
                    .map(|it| format!(" · in {}", it.display()));
                ui.weak(format!("{}{}", section.trim_end_matches('s'), home.unwrap_or_default()));
                ui.separator();
            }
            None => heading(ui, &view, item),
        }
        ScrollArea::vertical().id_salt((item, &root)).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.spacing_mut().indent = 12.0;
            ui.set_max_width(ui.available_width() - 6.0);
            match fields {
                Value::List(_) => form.field(ui, "position", &root, fields, &shape),
                _ => form.fields(ui, &root, fields, &shape),
            }
            source(ui, session, item);
        });

        let Form { left, change, has_let_go, .. } = form;
        let done = self
            .draft
            .take_if(|draft| draft.item != item || !ui.memory(|it| it.has_focus(draft.id)));
        for draft in left.into_iter().chain(done) {
            self.commit(draft, session)?;
        }
        let outcome = change.map_or(Ok(()), |(field, value, is_dragged)| {
            let (name, edits) = (format!("set {field}"), set(&view, item, &field, value));
            let made = if is_dragged {
                session.drag(&name, edits)
            } else {
                session.transact(&name, edits)
            };
            self.note(item, field, made.map(drop))
        });
        if has_let_go {
            session.end_drag();
        }
        outcome
    }

    /// Makes the change that is being typed, as before a save.
    ///
    /// # Errors
    /// It was refused.
    pub fn finish(&mut self, session: &mut EditSession) -> Result<(), EditError> {
        self.draft.take().map_or(Ok(()), |draft| self.commit(draft, session))
    }

    /// Forgets what is being typed, as when another session is shown.
    pub fn reset(&mut self) {
        (self.draft, self.fault) = (None, None);
    }

    fn commit(&mut self, draft: TypedText, session: &mut EditSession) -> Result<(), EditError> {
        let TypedText { item, field, text, typing, .. } = draft;
        if typing == Typing::Name {
            let name = text.trim().to_owned();
            let made =
                session.apply(Edit::Rename { item, field: field.clone(), name: name.clone() });
            self.renamed = made.is_ok().then(|| (field.clone(), name));
            return self.note(item, field, made.map(drop));
        }
        let is_entry = typing == Typing::Entry;
        let (at, text) = match text.split_once(':') {
            Some((name, rest)) if is_entry => (field.clone().key(name.trim()), rest.trim()),
            None if is_entry && text.trim().is_empty() => return Ok(()),
            None if is_entry => {
                return self.note(item, field, Err(refusal("write it as `name: value`")));
            }
            _ => (field.clone(), text.trim()),
        };
        // YAML's punctuation counts only at the start, so a line of dialogue needs no quotes.
        let value = parse_value(text).ok().filter(|value| match value {
            Value::Null => text.is_empty(),
            Value::List(_) | Value::Map(_) => text.starts_with(['[', '{']),
            _ => value.spelling() == Some(text),
        });
        let is_structure = matches!(value, Some(Value::List(_) | Value::Map(_)));
        let mut write = |value| {
            let edits = set(session.view(), item, &at, value);
            session.transact(&format!("set {at}"), edits)
        };
        let mut made = write(value.unwrap_or(text.into()));
        if is_structure && made.is_err() {
            made = write(text.into()).or(made);
        }
        self.note(item, field, made.map(drop))
    }

    fn note(
        &mut self,
        item: Item,
        field: Field,
        outcome: Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.fault = outcome.as_ref().err().map(|error| (item, field, cause(error)));
        outcome
    }
}

/// Why an edit was refused, in one line. Its line and column are left out, as they are of text that was never saved.
pub(crate) fn cause(error: &EditError) -> String {
    let EditError::Invalid(diagnostics) = error else { return error.to_string() };
    let mut errors = diagnostics.iter().filter(|it| it.severity() == Severity::Error);
    errors.next().map_or_else(String::new, |first| match first.hint() {
        Some(hint) => format!("{} ({hint})", first.message()),
        None => first.message().to_owned(),
    })
}

fn heading(ui: &mut Ui, view: &View, item: Item) {
    let (sequence, seconds) = (view.sequence(), timecode::seconds);
    let track = track_of(view, item);
    let kind = track.map_or("", |track| track.kind());
    let at = |what: &str| {
        let time = time_of(view, item).unwrap_or_default();
        format!("{what} at {} · frame {}", seconds(time), sequence.fps().frame_at(time))
    };
    let told = match item {
        Item::Track(_) => track.map(|it| (it.name().to_owned(), format!("{kind} track"))),
        Item::Clip(id) => view.clip(id).map(|clip| {
            let [start, end, length] = [clip.start(), clip.end(), clip.duration()].map(seconds);
            (clip.name().replace('\n', " "), format!("{kind} clip · {start} to {end} · {length}"))
        }),
        Item::Marker(id) => view.marker(id).map(|it| (it.name().to_string(), at("marker"))),
        Item::Key(id) => view.key(id).map(|(curve, _)| {
            (track.map_or(curve.field().to_string(), |it| it.name().to_owned()), at("key"))
        }),
        _ => Some((
            sequence.name().to_owned(),
            format!("sequence · {}", seconds(sequence.duration())),
        )),
    };
    let (name, facts) = told.unwrap_or_default();
    let colour =
        track.map_or(theme::TEXT, |it| theme::of_kind(it.info()).lerp_to_gamma(theme::TEXT, 0.4));
    ui.add(Label::new(RichText::new(name).size(16.0).color(colour)).truncate());
    ui.add(Label::new(RichText::new(facts).weak()).truncate());
    ui.separator();
}

/// The item as it will be saved.
fn source(ui: &mut Ui, session: &EditSession, item: Item) {
    let Some(span) = session.view().source_span(item).filter(|_| item != Item::Sequence) else {
        return;
    };
    let Some(text) = session.text().get(span.bytes.clone()) else { return };
    let indent =
        |line: &str| line.bytes().take(span.column - 1).take_while(|it| *it == b' ').count();
    let mut lines: Vec<_> =
        text.lines().take(SOURCE_LINES + 1).map(|it| &it[indent(it)..]).collect();
    lines.iter_mut().skip(SOURCE_LINES).for_each(|line| *line = "…");
    ui.add_space(10.0);
    ui.weak(format!("Line {}", span.line));
    Frame::new().fill(theme::WELL).inner_margin(6).corner_radius(4).show(ui, |ui| {
        ui.take_available_width();
        let shown: String = lines.join("\n").chars().take(1200).collect();
        ui.add(Label::new(RichText::new(shown).monospace().color(theme::FAINT)).selectable(true));
    });
}
