//! The map's colours: the page's design tokens, and which of them a write gets.

use ascend_report::view::{Layout, Writer};
use leptos::prelude::{document, window};

use super::plan::Cut;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColourBy {
    Core,
    Tile,
    /// V0 and V1.
    Half,
    Error,
}

#[derive(Clone, Default)]
pub struct Colour {
    pub rgb: [u8; 3],
    pub css: String,
}

impl Colour {
    fn new(rgb: [u8; 3]) -> Self {
        Self { rgb, css: format!("rgb({},{},{})", rgb[0], rgb[1], rgb[2]) }
    }

    /// This colour with `percent` of another mixed in.
    fn towards(&self, other: &Self, percent: u32) -> Self {
        let mix = |own: u8, other: u8| (u32::from(own) * (100 - percent) + u32::from(other) * percent) / 100;
        Self::new([0, 1, 2].map(|channel| mix(self.rgb[channel], other.rgb[channel]) as u8))
    }
}

const HUES: usize = 8;

pub struct Palette {
    pub surface: Colour,
    pub sunken: Colour,
    pub line: Colour,
    pub ink: Colour,
    pub soft_ink: Colour,
    pub faint_ink: Colour,
    /// For text on top of the hues.
    pub data_ink: Colour,
    pub accent: Colour,
    pub accent_soft: Colour,
    pub unwritten: Colour,
    pub unwritten_soft: Colour,
    pub rewritten: Colour,
    pub wrong: Colour,
    pub font: String,
    pub mono: String,
    pub hues: [Colour; HUES],
    /// The same hues, paler, for what V1 wrote.
    pale: [Colour; HUES],
    /// Faultless elements when colouring by error.
    pub quiet: Colour,
}

impl Palette {
    /// The tokens of the present theme.
    pub fn read() -> Self {
        let style = document().document_element().and_then(|root| window().get_computed_style(&root).ok()?);
        let token = |name: &str| {
            let value = style.as_ref().and_then(|style| style.get_property_value(name).ok());
            value.unwrap_or_default().trim().to_owned()
        };
        let colour = |name: &str| {
            let [_, rgb @ ..] = parse_hex(&token(name)).unwrap_or(0x80_80_80).to_be_bytes();
            Colour::new(rgb)
        };
        let surface = colour("--surface");
        let hues: [Colour; HUES] = std::array::from_fn(|hue| colour(&format!("--data-{hue}")));
        Self {
            sunken: colour("--sunken"),
            line: colour("--line-strong"),
            ink: colour("--ink"),
            soft_ink: colour("--ink-soft"),
            faint_ink: colour("--ink-faint"),
            data_ink: colour("--data-ink"),
            accent: colour("--accent"),
            accent_soft: colour("--accent").towards(&surface, 76),
            unwritten: colour("--fault-unwritten"),
            unwritten_soft: colour("--fault-unwritten-soft"),
            rewritten: colour("--fault-rewritten"),
            wrong: colour("--fault-wrong"),
            font: token("--font"),
            mono: token("--mono"),
            pale: std::array::from_fn(|hue| hues[hue].towards(&surface, 28)),
            quiet: colour("--map-quiet"),
            hues,
            surface,
        }
    }
}

/// `#rrggbb`, or `#rgb` as a minifier may leave it.
fn parse_hex(text: &str) -> Option<u32> {
    let digits = text.strip_prefix('#')?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    let widened = ((value & 0xf00) << 8 | (value & 0xf0) << 4 | value & 0xf) * 0x11;
    Some(if digits.len() == 3 { widened } else { value })
}

/// Gives each write its colour.
#[derive(Clone, Copy)]
pub struct Colouring<'a> {
    palette: &'a Palette,
    by: ColourBy,
    /// The number of cores down C, if that would give cores that lie side by side the same hue.
    clashing_column: Option<u32>,
    /// Whether each row of the map is a core.
    pub core_to_a_row: bool,
}

impl<'a> Colouring<'a> {
    pub fn new(palette: &'a Palette, by: ColourBy, layout: &Layout) -> Self {
        let down = match layout {
            Layout::Strips(_) => None,
            Layout::Matmul(grid) => u32::try_from(grid.m.div_ceil(Cut::of(grid)[0].core)).ok(),
        };
        Self {
            palette,
            by,
            core_to_a_row: matches!(layout, Layout::Strips(_)),
            clashing_column: down.filter(|down| *down > 0 && down % HUES as u32 == 0),
        }
    }

    pub fn of(self, writer: Writer, tile: u32, shade_halves: bool) -> &'a Colour {
        let Palette { hues, pale, quiet, .. } = self.palette;
        let shades = if shade_halves && writer.sub_block == 1 { pale } else { hues };
        match self.by {
            ColourBy::Core => {
                let shift = self.clashing_column.map_or(0, |down| writer.block / down * 3);
                &shades[(writer.block + shift) as usize % HUES]
            }
            ColourBy::Tile => &shades[tile as usize % HUES],
            ColourBy::Half => &hues[usize::from(writer.sub_block) % HUES],
            ColourBy::Error => quiet,
        }
    }
}
