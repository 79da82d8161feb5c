//! Reduces an image to the few colours that a GIF or a sixel terminal can show.
//!
//! The usual quantisers average similar colours, so a flat area would flicker from one frame's
//! palette to the next. This one only ever picks colours that are there, the most needed first.

/// An error below this squared distance is not worth a place, unless many pixels have it.
const FINEST: f32 = 48.0;
/// The same for the sum of those errors.
const LEAST_TOTAL: f32 = 1500.0;

/// Picks a palette for each image, and keeps its tables from one to the next.
#[derive(Debug)]
pub struct Palette {
    /// By cell of a grid over all colours, one more than its place in `cells`, or 0.
    places: Vec<u32>,
    /// The cells that the image uses: the first colour found in each, and how many pixels it has.
    cells: Vec<([u8; 4], u32)>,
}

/// Six bits of each channel. Black has a cell to itself, so that a fade ends clean.
fn cell([red, green, blue, _]: [u8; 4]) -> usize {
    let bits = usize::from(red >> 2) << 12 | usize::from(green >> 2) << 6 | usize::from(blue >> 2);
    bits + usize::from(red | green | blue != 0)
}

impl Palette {
    /// The index of a pixel whose opacity is 0.
    pub(crate) const CLEAR: u8 = 0;

    /// With empty tables.
    pub fn new() -> Self {
        Self { places: vec![0; (1 << 18) + 1], cells: Vec::new() }
    }

    /// At most 256 colours, of which the first is only for clear pixels, and each pixel's index among them.
    pub fn reduce(&mut self, pixels: &[[u8; 4]]) -> (Vec<[u8; 3]>, Vec<u8>) {
        self.cells.drain(..).for_each(|(colour, _)| self.places[cell(colour)] = 0);
        for &pixel in pixels.iter().filter(|pixel| pixel[3] != 0) {
            let place = &mut self.places[cell(pixel)];
            if *place == 0 {
                self.cells.push((pixel, 0));
                *place = self.cells.len() as u32;
            }
            self.cells[*place as usize - 1].1 += 1;
        }
        let (palette, nearest) = self.pick();
        let index = |&pixel: &[u8; 4]| match pixel[3] {
            0 => Self::CLEAR,
            _ => nearest[self.places[cell(pixel)] as usize - 1],
        };
        (palette, pixels.iter().map(index).collect())
    }

    /// The palette, and each cell's index in it. The loops are over plain lists so that they are vectorised.
    fn pick(&self) -> (Vec<[u8; 3]>, Vec<u8>) {
        let channel =
            |at: usize| self.cells.iter().map(|it| f32::from(it.0[at])).collect::<Vec<_>>();
        let (reds, greens, blues) = (channel(0), channel(1), channel(2));
        let counts: Vec<f32> = self.cells.iter().map(|it| it.1 as f32).collect();
        // A squared distance times 256, plus the index of the colour that is so near.
        let mut nearest = vec![1_i32 << 28; counts.len()];
        let mut needs: Vec<i32> = counts.iter().map(|count| count.to_bits() as i32).collect();
        let mut palette = vec![[0; 3]];
        for index in 1..256 {
            // Positive floats are in the order of their bits.
            let Some(greatest) = needs.iter().copied().max().filter(|&need| need > 0) else {
                break;
            };
            let worst = needs.iter().position(|&need| need == greatest).unwrap_or_default();
            let pick = [reds[worst], greens[worst], blues[worst]];
            palette.push(pick.map(|part| part as u8));
            let colours = reds.iter().zip(&greens).zip(&blues).zip(&counts);
            for ((((red, green), blue), count), (nearest, need)) in
                colours.zip(nearest.iter_mut().zip(&mut needs))
            {
                let (red, green, blue) = (red - pick[0], green - pick[1], blue - pick[2]);
                // Adding 2²³ leaves a whole number in the low bits, where a cast would not vectorise.
                let distance =
                    (red * red + green * green + blue * blue + 8_388_608.0).to_bits() as i32;
                *nearest = (*nearest).min((distance & 0x7F_FFFF) << 8 | index);
                let error = (*nearest >> 8) as f32;
                let is_wanting = (error > FINEST) | (error * count > LEAST_TOTAL);
                *need = if is_wanting { (error * count).to_bits() as i32 } else { 0 };
            }
        }
        (palette, nearest.into_iter().map(|it| it as u8).collect())
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::new()
    }
}
