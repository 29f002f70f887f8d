//! Pictures of positions, as SVG. The pieces are drawn as shapes, so they need no chess font.
//!
//! ```
//! use tabia_board::{Board, Square};
//! use tabia_formats::svg::{Diagram, Tone};
//!
//! let diagram = Diagram::new(Board::start()).title("<Start>").label(Square::E2, "best", Tone::Good);
//! assert!(diagram.to_string().contains("&lt;Start&gt;"));
//! ```

mod heat_maps;

use std::fmt::{self, Formatter, Write};

use tabia_board::{Board, Color, File, Rank, Square};

pub use heat_maps::HeatMaps;

/// Each piece in a box of 100 by 100, with its letter as its `id`.
const PIECES: &str = include_str!("pieces.svg");

const CELL: usize = 80;
const MARGIN: usize = 32;
const WIDTH: usize = 8 * CELL + 2 * MARGIN;
const TITLE_HEIGHT: usize = 30;
const NOTE_HEIGHT: usize = 22;

/// The colour of a label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tone {
    /// Grey.
    #[default]
    Plain,
    /// Green.
    Good,
    /// Red.
    Bad,
}

/// A position, with words around it. It prints as an SVG document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    board: Board,
    viewer: Color,
    title: Option<String>,
    notes: Vec<String>,
    labels: Vec<(Square, String, Tone)>,
}

impl Diagram {
    /// A diagram of the board from White's side, with no title, notes or labels.
    pub fn new(board: Board) -> Self {
        Self { board, viewer: Color::White, title: None, notes: Vec::new(), labels: Vec::new() }
    }

    /// Puts this side's first rank at the bottom.
    ///
    /// ```
    /// use tabia_board::{Board, Color};
    /// use tabia_formats::svg::Diagram;
    ///
    /// let board: Board = "8/8/8/4k3/8/8/8/7K w - -".parse()?;
    /// let svg = Diagram::new(board).seen_from(Color::Black).to_string();
    /// // The king on h1 is now at the top left, beside the 1 and above the h.
    /// assert!(svg.contains("translate(2 2)"));
    /// assert!(svg.contains(r#"y="45">1<"#) && svg.contains(r#"x="40" y="659">h<"#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("flip", "orientation"))]
    #[must_use]
    pub fn seen_from(self, viewer: Color) -> Self {
        Self { viewer, ..self }
    }

    /// Sets the line above the board.
    #[must_use]
    pub fn title(self, text: impl fmt::Display) -> Self {
        Self { title: Some(text.to_string()), ..self }
    }

    /// Adds a line below the board.
    #[must_use]
    pub fn note(mut self, text: impl fmt::Display) -> Self {
        self.notes.push(text.to_string());
        self
    }

    /// Adds a label of up to six characters at the foot of a square.
    #[must_use]
    pub fn label(mut self, square: Square, text: impl fmt::Display, tone: Tone) -> Self {
        self.labels.push((square, text.to_string(), tone));
        self
    }

    fn write_pieces(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // Labels take the foot of the square.
        let (size, drop) = if self.labels.is_empty() { (76, 2) } else { (62, 1) };
        writeln!(
            out,
            r##"<g stroke="#1d2228" stroke-width="3" stroke-linejoin="round" stroke-linecap="round">"##
        )?;
        for (piece, square) in self.board.placement() {
            let (x, y) = corner(square, self.viewer);
            let (x, y, scale) = (x + (CELL - size) / 2, y + drop, size as f64 / 100.0);
            let (id, (fill, detail)) = match piece.color() {
                Color::White => (piece.kind().to_char(), ("#fffdf8", "#1d2228")),
                Color::Black => (piece.kind().to_char(), ("#3b434d", "#d5dae0")),
            };
            write!(out, r##"<use href="#{}" fill="{fill}" color="{detail}" "##, id.to_ascii_uppercase())?;
            writeln!(out, r#"transform="translate({x} {y}) scale({scale})"/>"#)?;
        }
        writeln!(out, "</g>")
    }

    fn write_labels(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, r#"<g font-size="13" font-weight="600">"#)?;
        for (square, text, tone) in &self.labels {
            let (fill, ink) = match tone {
                Tone::Plain => ("#fbfaf7", "#39414a"),
                Tone::Good => ("#1f7a4d", "#fff"),
                Tone::Bad => ("#b8392f", "#fff"),
            };
            let (x, y) = corner(*square, self.viewer);
            write!(
                out,
                r#"<rect x="{}" y="{}" width="50" height="16" rx="8" fill="{fill}"/>"#,
                x + 15,
                y + 61
            )?;
            writeln!(
                out,
                r#"<text x="{}" y="{}.5" fill="{ink}">{}</text>"#,
                x + CELL / 2,
                y + 73,
                escaped(text)
            )?;
        }
        writeln!(out, "</g>")
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let top = MARGIN + if self.title.is_some() { TITLE_HEIGHT } else { 0 };
        let notes_height = if self.notes.is_empty() { 0 } else { self.notes.len() * NOTE_HEIGHT + 16 };
        let height = top + 8 * CELL + MARGIN + notes_height;
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" "#)?;
        writeln!(out, r#"viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif">"#)?;
        writeln!(out, "<title>{}</title>\n<defs>\n{PIECES}</defs>", self.board)?;
        writeln!(out, r##"<rect width="{WIDTH}" height="{height}" rx="12" fill="#f7f5f0"/>"##)?;
        if let Some(title) = &self.title {
            write!(out, r##"<text x="{MARGIN}" y="41" font-size="21" font-weight="600" fill="#1d2228">"##)?;
            writeln!(out, "{}</text>", escaped(title))?;
        }
        writeln!(out, r#"<g transform="translate({MARGIN} {top})" text-anchor="middle">"#)?;
        write_squares(out, self.viewer)?;
        self.write_pieces(out)?;
        self.write_labels(out)?;
        writeln!(out, "</g>")?;
        for (row, note) in (1..).zip(&self.notes) {
            let y = top + 8 * CELL + MARGIN - 4 + row * NOTE_HEIGHT;
            writeln!(
                out,
                r##"<text x="{MARGIN}" y="{y}" font-size="14" fill="#4d5660">{}</text>"##,
                escaped(note)
            )?;
        }
        writeln!(out, "</svg>")
    }
}

fn write_squares(out: &mut Formatter<'_>, viewer: Color) -> fmt::Result {
    writeln!(out, r##"<rect width="{0}" height="{0}" fill="#e4e8ea"/>"##, 8 * CELL)?;
    write!(out, r##"<path fill="#9db0bf" d=""##)?;
    let corners = Square::ALL.into_iter().map(|square| corner(square, viewer));
    for (x, y) in corners.filter(|(x, y)| (x + y) / CELL % 2 == 1) {
        write!(out, "M{x} {y}h{CELL}v{CELL}h-{CELL}z")?;
    }
    writeln!(out, "\"/>\n<g font-size=\"13\" fill=\"#6b7580\">")?;
    for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
        let (x, y) = corner(Square::new(file, rank), viewer);
        write!(out, r#"<text x="{}" y="{}">{}</text>"#, x + CELL / 2, 8 * CELL + 19, file.to_char())?;
        writeln!(out, r#"<text x="-14" y="{}">{}</text>"#, y + CELL / 2 + 5, rank.to_char())?;
    }
    writeln!(out, "</g>")
}

/// The top left corner of a square.
fn corner(square: Square, viewer: Color) -> (usize, usize) {
    let (file, rank) = (square.file().index(), square.rank().index());
    match viewer {
        Color::White => (file * CELL, (7 - rank) * CELL),
        Color::Black => ((7 - file) * CELL, rank * CELL),
    }
}

fn escaped(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        text.chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.write_char(' '),
            _ => out.write_char(character),
        })
    })
}
