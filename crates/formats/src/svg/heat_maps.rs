//! Piece-square tables as coloured boards.

use std::fmt::{self, Formatter};

use tabia_board::{Bitboard, Board, Piece, PieceKind, Rank, Square};

const CELL: usize = 30;
const GAP: usize = 20;
const LABEL_HEIGHT: usize = 26;
const COLUMNS: usize = 3;
const NOTE: &str =
    "Centipawns above (blue) or below (orange) the piece's mean. Outlines show where it stands.";
/// The centipawns from the mean at which a colour is at its strongest.
const FULL_COLOUR: f64 = 50.0;

/// What some pieces are worth on each square, from White's side. It prints as an SVG document.
///
/// ```
/// use tabia_board::{Board, Color, Piece, PieceKind, Square};
/// use tabia_formats::svg::HeatMaps;
///
/// let forward = Square::ALL.map(|square| 10 * square.rank().index() as i32);
/// let maps = HeatMaps::new(Board::start()).map(Piece::new(Color::White, PieceKind::Knight), forward);
/// assert!(maps.to_string().contains(">White knight<") && maps.to_string().contains(">-35<"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeatMaps {
    board: Board,
    maps: Vec<(Piece, [i32; Square::COUNT])>,
}

impl HeatMaps {
    /// An empty set of maps. Each map that is added outlines where its piece stands on `board`.
    pub fn new(board: Board) -> Self {
        Self { board, maps: Vec::new() }
    }

    /// Adds a map for a piece, from its value in centipawns on each square from a1 to h8.
    #[must_use]
    pub fn map(mut self, piece: Piece, values: [i32; Square::COUNT]) -> Self {
        self.maps.push((piece, values));
        self
    }

    fn write_map(&self, out: &mut Formatter<'_>, piece: Piece, values: &[i32; Square::COUNT]) -> fmt::Result {
        let back_ranks = Rank::First.bitboard() | Rank::Eighth.bitboard();
        let squares = if piece.kind() == PieceKind::Pawn { !back_ranks } else { !Bitboard::EMPTY };
        let value = |square: Square| f64::from(values[square.index()]);
        let mean = squares.into_iter().map(value).sum::<f64>() / squares.len() as f64;
        let corner = |square: Square| (square.file().index() * CELL, (7 - square.rank().index()) * CELL);
        let (side, kind) = (piece.color(), piece.kind());
        writeln!(
            out,
            r#"<text x="{}" y="-8" font-size="15" font-weight="600">{side} {kind}</text>"#,
            4 * CELL
        )?;
        writeln!(out, r##"<rect width="{0}" height="{0}" fill="#fff" stroke="#d5dae0"/>"##, 8 * CELL)?;
        for square in squares {
            let ((x, y), lead) = (corner(square), value(square) - mean);
            let fill = if lead > 0.0 { "#3987d0" } else { "#e8832a" };
            let opacity = 0.8 * (lead.abs() / FULL_COLOUR).min(1.0);
            write!(
                out,
                r#"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}" opacity="{opacity:.2}"/>"#
            )?;
            writeln!(
                out,
                r#"<text x="{}" y="{}">{}</text>"#,
                x + CELL / 2,
                y + CELL / 2 + 4,
                lead.round() as i64
            )?;
        }
        for (x, y) in self.board.pieces(side, kind).into_iter().map(corner) {
            write!(out, r#"<rect x="{}" y="{}" width="{2}" height="{2}" "#, x + 1, y + 1, CELL - 2)?;
            writeln!(out, r##"rx="4" fill="none" stroke="#1d2228" stroke-width="2"/>"##)?;
        }
        Ok(())
    }
}

impl fmt::Display for HeatMaps {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (across, down) = (8 * CELL + GAP, 8 * CELL + GAP + LABEL_HEIGHT);
        let (width, height) = (GAP + COLUMNS * across, self.maps.len().div_ceil(COLUMNS) * down + 2 * GAP);
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        writeln!(out, r#"viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">"#)?;
        writeln!(out, "<title>{}</title>", self.board)?;
        writeln!(out, r##"<rect width="{width}" height="{height}" rx="12" fill="#f7f5f0"/>"##)?;
        for (index, (piece, values)) in self.maps.iter().enumerate() {
            let (x, y) = (GAP + index % COLUMNS * across, GAP + LABEL_HEIGHT + index / COLUMNS * down);
            writeln!(
                out,
                r##"<g transform="translate({x} {y})" text-anchor="middle" font-size="11" fill="#1d2228">"##
            )?;
            self.write_map(out, *piece, values)?;
            writeln!(out, "</g>")?;
        }
        writeln!(
            out,
            r##"<text x="{GAP}" y="{}" font-size="14" fill="#4d5660">{NOTE}</text>"##,
            height - 15
        )?;
        writeln!(out, "</svg>")
    }
}
