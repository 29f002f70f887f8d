//! Whether a network's scores make sense as it was read, and how large they are, by positions with material odds.
//!
//! A network that is read with the wrong activation still prefers more material. But its scores stray further from
//! a count of that material than they do with the right one, and that tells the two apart.

use fearless_simd::dispatch;
use tabia_board::{Board, BoardBuilder, Color, PieceKind};

use crate::head::Head;
use crate::layout::Activation;
use crate::refresh::RefreshCache;
use crate::{Layout, Network, simd};

/// Quiet and symmetrical, from the opening to the ending.
const LEVEL: [&str; 7] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR",
    "r2q1rk1/pppb1ppp/2nbpn2/3p4/3P4/2NBPN2/PPPB1PPP/R2Q1RK1",
    "r1bq1rk1/ppp2pbp/2np1np1/4p3/4P3/2NP1NP1/PPP2PBP/R1BQ1RK1",
    "2kr3r/ppp2pp1/2n1bn1p/8/8/2N1BN1P/PPP2PP1/2KR3R",
    "3r2k1/p1q2p1p/1p2bnp1/8/8/1P2BNP1/P1Q2P1P/3R2K1",
    "2r3k1/pp3p1p/2n1p1p1/8/8/2N1P1P1/PP3P1P/2R3K1",
    "8/p3kppp/1p2bn2/8/8/1P2BN2/P3KPPP/8",
];
/// In pawns. The odds of larger pieces tell little, as a network need not tell one won game from another.
const ODDS: [(PieceKind, f64); 3] =
    [(PieceKind::Pawn, 1.0), (PieceKind::Knight, 3.3), (PieceKind::Bishop, 3.3)];

/// What a pawn of those odds is to the built-in network, whose scores suit the search's margins.
const USUAL_PAWN: f64 = 140.0;
/// Sound networks stray by 0.3 pawns or so, and those that have had little training by about 1.
const MOST_STRAY: f64 = 1.5;
/// The wrong activation has strayed 1.3 to 2.4 times as far as the right one, in the networks that were tried.
const CLEARLY_WORSE: f64 = 1.2;
/// Engines' units differ, but not by more than this factor.
const MOST_RATIO: f64 = 6.0;

/// The line through zero that best gives the scores from the odds.
#[derive(Clone, Copy)]
struct Fit {
    /// Its slope, in centipawns.
    pawn: f64,
    /// The scores' root mean square distance from it, in pawns.
    stray: f64,
}

impl Fit {
    fn is_sound(self) -> bool {
        self.pawn > 0.0 && self.stray < MOST_STRAY
    }
}

impl Network {
    /// A warning, with its likely cause, if the network came from a bare file and its scores make no sense as it was
    /// read. A wrong map of king buckets can pass unnoticed.
    pub fn warning(&self) -> Option<String> {
        if !self.is_bare {
            return None;
        }
        let (layout, own) = (self.layout(), self.fit(&self.weights.head));
        let others = [Activation::SquaredClippedRelu, Activation::ClippedRelu, Activation::Relu].into_iter();
        let mut others =
            others.filter(|_| !layout.is_pairwise).map(|activation| Layout { activation, ..layout.clone() });
        let better = others.find(|other| {
            let fit = self.fit(&self.weights.head.read_as(other));
            fit.is_sound() && (!own.is_sound() || own.stray > CLEARLY_WORSE * fit.stray)
        });
        let cause = match better {
            Some(other) => format!(
                "it likely has another activation, as its scores suit \"{other}\" better, unless it has had little training"
            ),
            None if own.pawn < 0.0 && own.stray < MOST_STRAY => {
                "it prefers less material, so it likely has the opponent's weights first".into()
            }
            None if !own.is_sound() => {
                "its scores do not follow the material, so it likely has another shape or \
                 order of weights, unless it has had little training"
                    .into()
            }
            None if !(1.0 / MOST_RATIO..MOST_RATIO).contains(&(own.pawn / USUAL_PAWN)) => {
                format!(
                    "it gives {:.0} centipawns for a pawn, so it likely has another qa, qb or scale",
                    own.pawn
                )
            }
            None => return None,
        };
        let shapes = Layout::shapes_of_size(layout.padded_size(self.width()));
        let shapes = shapes.map(|shapes| format!(". Its size fits {shapes}")).unwrap_or_default();
        Some(format!("the network may be misread as \"{layout}\": {cause}{shapes}"))
    }

    /// The percentage for [`NetworkEvaluator::eval_scale`](crate::NetworkEvaluator::eval_scale) that makes its scores as large
    /// as the search's margins expect. None if they do not follow the material.
    pub fn suggested_eval_scale(&self) -> Option<u16> {
        let fit = self.fit(&self.weights.head);
        fit.is_sound().then(|| ((100.0 * USUAL_PAWN / fit.pawn).round() as u16).max(1))
    }

    fn fit(&self, head: &Head) -> Fit {
        let (transformer, mut cache) = (&self.weights.transformer, RefreshCache::new(&self.weights));
        let mut score = |board: &Board| {
            let views = transformer.views(board);
            dispatch!(simd::best(), simd => {
                let [white, black] =
                    Color::ALL.map(|side| cache.refresh(simd, transformer, (side, views[side.index()]), board).to_vec());
                head.centipawns(simd, [&white, &black], board.occupied().len())
            })
        };
        let points = Vec::from_iter(positions().map(|(board, odds)| (odds, score(&board) as f64)));
        let mean = |term: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(odds, score)| term(odds, score)).sum::<f64>() / points.len() as f64
        };
        let pawn = mean(&|odds, score| odds * score) / mean(&|odds, _| odds * odds);
        Fit { pawn, stray: mean(&|odds, score| (score / pawn - odds).powi(2)).sqrt() }
    }
}

/// The level positions, and each without one pawn or minor piece, with the pawns by which White, the mover, is ahead.
fn positions() -> impl Iterator<Item = (Board, f64)> {
    let boards =
        LEVEL.into_iter().filter_map(|placement| format!("{placement} w - - 0 1").parse::<Board>().ok());
    boards.flat_map(|board| {
        let odds = board.placement().filter_map(move |(piece, square)| {
            let (_, worth) = ODDS.into_iter().find(|&(kind, _)| kind == piece.kind())?;
            Some((
                BoardBuilder::from(&board).remove(square).build().ok()?,
                -worth * f64::from(piece.color().sign()),
            ))
        });
        Vec::from_iter(odds.chain([(board, 0.0)]))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_level_position_is_read_and_the_odds_cancel_out() {
        assert_eq!(super::positions().filter(|&(_, odds)| odds == 0.0).count(), super::LEVEL.len());
        assert!(super::positions().map(|(_, odds)| odds).sum::<f64>().abs() < 1e-9);
    }
}
