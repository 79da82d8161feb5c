//! Shapes, wraps and draws text.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, Source};
use cosmic_text::{
    Attrs, Buffer, CacheKeyFlags, Color, Fallback, Family, FontSystem, Metrics, PlatformFallback,
    Shaping, SwashCache,
};
use timeline_tracks::document::escape_controls;

use crate::{Caption, Image, image::blend};

const BUILT_IN: &str = "DejaVu Sans";
const WHITE: [u8; 4] = [255; 4];
const PLATE: [u8; 4] = [14, 16, 22, 200];
/// More than fits in any picture. The rest is not shaped.
const MOST_CHARACTERS: usize = 4000;
/// How many texts are kept as drawn, since a subtitle stays for many frames.
const KEPT: usize = 8;

/// Draws text in any script: in the font that it was given, then in the built-in DejaVu Sans, and
/// then in the system's fonts, which are read only when those lack a character.
pub struct Lettering {
    fonts: FontSystem,
    family: String,
    has_system_fonts: bool,
    glyphs: SwashCache,
    /// The latest last.
    drawn: Vec<(String, TextBox, Image)>,
    missing: BTreeSet<char>,
}

/// How a text is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextBox {
    /// The size of the font, in pixels.
    pub font_size: f32,
    /// The width at which lines wrap, and the height beyond which they are left out.
    pub room: [usize; 2],
    /// Where a line lies within that width.
    pub align: Align,
    /// Of the letters.
    pub colour: [u8; 4],
    /// Of the plate behind each line, which may be clear.
    pub plate: [u8; 4],
}

/// Where a line lies within its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// The bytes are not a TrueType or OpenType font.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FontError;

impl TextBox {
    /// White on a dark plate, from the left.
    pub fn new(font_size: f32, room: [usize; 2]) -> Self {
        Self { font_size, room, align: Align::Left, colour: WHITE, plate: PLATE }
    }
}

/// The built-in font before any of the system's.
struct BuiltInFirst;

impl Fallback for BuiltInFirst {
    fn common_fallback(&self) -> &[&'static str] {
        &[BUILT_IN]
    }

    fn forbidden_fallback(&self) -> &[&'static str] {
        PlatformFallback.forbidden_fallback()
    }

    fn script_fallback(&self, script: unicode_script::Script, locale: &str) -> &[&'static str] {
        use unicode_script::Script::*;
        match script {
            Common | Latin | Greek | Cyrillic | Arabic | Hebrew | Armenian | Georgian | Lao => {
                &[BUILT_IN]
            }
            _ => PlatformFallback.script_fallback(script, locale),
        }
    }
}

impl Lettering {
    /// With the built-in font first.
    pub fn new() -> Self {
        Self::from_fonts(Database::new(), BUILT_IN.into())
    }

    /// With the font in these bytes first.
    ///
    /// # Errors
    /// They are not a font.
    pub fn with_font(bytes: Vec<u8>) -> Result<Self, FontError> {
        let mut fonts = Database::new();
        fonts.load_font_data(bytes);
        let mut face = fonts.faces().next().ok_or(FontError)?.clone();
        // Under a name of its own and as a regular face, so that it is chosen whatever its weight.
        let (family, mut fonts) = (String::from("the first font"), Database::new());
        face.families = vec![(family.clone(), cosmic_text::fontdb::Language::English_UnitedStates)];
        (face.weight, face.style, face.stretch) = Default::default();
        fonts.push_face_info(face);
        Ok(Self::from_fonts(fonts, family))
    }

    fn from_fonts(mut fonts: Database, family: String) -> Self {
        fonts.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
        let fonts =
            FontSystem::new_with_locale_and_db_and_fallback("en".into(), fonts, BuiltInFirst);
        let (drawn, missing) = Default::default();
        Self { fonts, family, has_system_fonts: false, glyphs: SwashCache::new(), drawn, missing }
    }

    /// Sets the language, such as `ja` or `zh-TW`, which decides among the system's fonts for the
    /// characters that Chinese, Japanese and Korean share.
    #[must_use]
    pub fn with_locale(self, locale: &str) -> Self {
        let locale = locale.replace('_', "-");
        let language = locale.split('-').next().filter(|it| ["ja", "ko"].contains(it));
        let (locale, fonts) =
            (language.unwrap_or(&locale).to_owned(), self.fonts.into_locale_and_db().1);
        Self {
            fonts: FontSystem::new_with_locale_and_db_and_fallback(locale, fonts, BuiltInFirst),
            ..self
        }
    }

    /// Draws subtitles at the foot of an image.
    pub fn captions(&mut self, image: &mut Image, captions: &[Caption]) {
        if captions.is_empty() {
            return;
        }
        let [width, height] = image.size();
        let font_size = ((height as f32).min(width as f32 * 0.75) / 23.0).max(8.0).round();
        let room = [width - width / 20 * 2, height * 9 / 10];
        let lines: Vec<_> = captions.iter().map(Caption::directed).collect();
        let setting = TextBox { align: Align::Centre, ..TextBox::new(font_size, room) };
        let text = self.text(&lines.join("\n"), setting);
        image.paste(text, [width / 20, (height - height / 20).saturating_sub(text.size()[1])]);
    }

    /// A text as an image that is as wide as its room and as tall as its lines. Blank lines are
    /// dropped, and control characters are spelled out.
    pub fn text(&mut self, text: &str, setting: TextBox) -> &Image {
        let known = self.drawn.iter().position(|it| it.0 == text && it.1 == setting);
        let entry = match known {
            Some(place) => self.drawn.remove(place),
            None => (text.to_owned(), setting, self.draw(text, &setting)),
        };
        self.drawn.drain(..self.drawn.len().saturating_sub(KEPT));
        self.drawn.push(entry);
        &self.drawn[self.drawn.len() - 1].2
    }

    /// The characters so far that no font has, and that were drawn as boxes.
    pub fn missing(&self) -> impl Iterator<Item = char> {
        self.missing.iter().copied()
    }

    fn draw(&mut self, text: &str, setting: &TextBox) -> Image {
        let TextBox { font_size, room: [width, height], .. } = *setting;
        let font_size = font_size.clamp(1.0, 1000.0);
        let (pitch, margin) = ((font_size * 1.45).round(), (font_size * 0.45).round());
        let lines = text.split(['\n', '\r', '\u{2028}', '\u{2029}']).map(str::trim);
        let lines = lines.filter(|line| !line.is_empty()).map(|line| line.replace('\t', " "));
        let lines: Vec<_> = lines.map(|line| spell_out_controls(&line)).collect();
        let text: String = lines.join("\n").chars().take(MOST_CHARACTERS).collect();
        let wrap = (width as f32 - 2.0 * margin).max(font_size);
        let buffer = self.shape(&text, Metrics::new(font_size, pitch), wrap, setting.align);

        let most = if text.is_empty() { 0 } else { (height / pitch as usize).max(1) };
        let lines = || buffer.layout_runs().take(most);
        let mut image = Image::filled([width, lines().count() * pitch as usize], [0; 4]);
        for (index, line) in lines().enumerate() {
            let top = index * pitch as usize;
            let edges = line.glyphs.iter().map(|glyph| (glyph.x, glyph.x + glyph.w));
            let Some((left, right)) = edges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
                continue;
            };
            let plate = [(right - left + 2.0 * margin).round() as usize, pitch as usize];
            image.paste(&Image::filled(plate, setting.plate), [left.round() as usize, top]);
            let [red, green, blue, opacity] = setting.colour;
            for glyph in line.glyphs {
                let placed = glyph.physical((margin, line.line_y.round()), 1.0);
                let ink = Color::rgb(red, green, blue);
                self.glyphs.with_pixels(&mut self.fonts, placed.cache_key, ink, |x, y, colour| {
                    let (Ok(x), Ok(y)) =
                        (usize::try_from(placed.x + x), usize::try_from(placed.y + y))
                    else {
                        return;
                    };
                    if let Some(pixel) =
                        image.pixels_mut().get_mut(y * width + x).filter(|_| x < width)
                    {
                        let cover = (u16::from(colour.a()) * u16::from(opacity) / 255) as u8;
                        blend(pixel, [colour.r(), colour.g(), colour.b(), cover]);
                    }
                });
            }
        }
        image
    }

    fn shape(&mut self, text: &str, metrics: Metrics, width: f32, align: Align) -> Buffer {
        let mut buffer = Buffer::new_empty(metrics);
        let attributes = Attrs::new()
            .family(Family::Name(&self.family))
            .cache_key_flags(CacheKeyFlags::DISABLE_HINTING);
        let side = match align {
            Align::Left => cosmic_text::Align::Left,
            Align::Centre => cosmic_text::Align::Center,
            Align::Right => cosmic_text::Align::Right,
        };
        buffer.set_size(Some(width), None);
        buffer.set_text(text, &attributes, Shaping::Advanced, Some(side));
        buffer.shape_until_scroll(&mut self.fonts, false);
        let boxes = buffer.layout_runs().flat_map(|line| {
            let glyphs = line.glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
            glyphs.filter_map(move |glyph| line.text.get(glyph.start..glyph.end)?.chars().next())
        });
        let missing: Vec<char> = boxes.collect();
        if !missing.is_empty() && !std::mem::replace(&mut self.has_system_fonts, true) {
            self.load_system_fonts();
            return self.shape(text, metrics, width, align);
        }
        self.missing.extend(missing);
        buffer
    }

    fn load_system_fonts(&mut self) {
        let mut system = Database::new();
        system.load_system_fonts();
        // Another version of the built-in font would change what that draws.
        let others = system.faces().filter(|face| face.families.iter().all(|it| it.0 != BUILT_IN));
        let mut others: Vec<_> = others.cloned().collect();
        others.sort_by(|a, b| a.post_script_name.cmp(&b.post_script_name));
        for face in others {
            self.fonts.db_mut().push_face_info(face);
        }
    }
}

/// Leaves the marks that set a text's direction, which the shaper obeys.
fn spell_out_controls(line: &str) -> String {
    let spelled = |c: char| match c.to_string() {
        text if c.is_control() => escape_controls(&text).into_owned(),
        text => text,
    };
    line.chars().take(MOST_CHARACTERS).map(spelled).collect()
}

impl Default for Lettering {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Lettering {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Lettering").field("missing", &self.missing).finish_non_exhaustive()
    }
}

impl fmt::Display for FontError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("it is not a TrueType or OpenType font")
    }
}

impl std::error::Error for FontError {}
