//! A game with a score for each move.

use std::io::{self, Write};
use std::mem;

use tabia_board::{Board, Color, IllegalMoveError, Move};
use tabia_eval::Score;
use tabia_formats::pgn::{self, GameResult};

use super::packing;
use crate::data::sample::{centipawns, is_quiet};
use crate::data::{Sample, SideResult};

/// A game in viriformat: a start position, legal moves with their scores, and a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Board,
    end: Board,
    /// The scores are White's, as in a file.
    moves: Vec<(Move, i16)>,
    winner: Option<Color>,
}

impl Game {
    /// A game with no moves. It is a draw until it is given a [winner](Self::set_winner).
    pub fn new(start: Board) -> Self {
        Self { start, end: start, moves: Vec::new(), winner: None }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The position after the last move.
    pub fn end(&self) -> &Board {
        &self.end
    }

    /// Who won, unless it was a draw.
    pub fn winner(&self) -> Option<Color> {
        self.winner
    }

    /// Sets the winner, or `None` for a draw.
    pub fn set_winner(&mut self, winner: Option<Color>) {
        self.winner = winner;
    }

    /// Adds a move, with the mover's score for the position in which it is played.
    ///
    /// A mate score is stored as 32,767 with its sign, and a missing score as 32,767 for the mover. Trainers skip such
    /// positions.
    ///
    /// # Errors
    /// If the move is illegal.
    pub fn push(&mut self, mv: Move, score: Option<Score>) -> Result<(), IllegalMoveError> {
        let score = score.map_or(i32::MAX, Score::centipawns);
        let score = centipawns(score.into()).unwrap_or(i16::MAX * score.signum() as i16);
        self.push_for_white(mv, score * self.end.side_to_move().sign() as i16)
    }

    #[inline]
    pub(super) fn push_for_white(&mut self, mv: Move, score: i16) -> Result<(), IllegalMoveError> {
        self.end = self.end.play(mv)?;
        self.moves.push((mv, score));
        Ok(())
    }

    /// Each move, with the position in which it is played, that position's score and the result.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = (Sample, Move)> + '_ {
        let mut next = self.start;
        self.moves.iter().map(move |&(mv, score)| {
            let after = next.play_unchecked(mv);
            let board = mem::replace(&mut next, after);
            let mover = board.side_to_move();
            let score = score.saturating_mul(mover.sign() as i16);
            (Sample::new(board, Some(score), Some(SideResult::of(mover, self.winner))), mv)
        })
    }

    /// The positions to learn from: all but those in check, those whose move captures or promotes, and those
    /// with a mate score.
    pub fn samples(&self) -> impl Iterator<Item = Sample> + '_ {
        let teaches =
            |(sample, mv): &(Sample, Move)| is_quiet(&sample.board, *mv) && !sample.has_mate_score();
        self.moves().filter(teaches).map(|(sample, _)| sample)
    }

    /// The game as PGN. Each move has the mover's score as its comment, in pawns. A mate or a missing score is
    /// written as 300 pawns, so that a reader skips the same positions as in viriformat.
    pub fn to_pgn(&self) -> pgn::Game {
        let mut game = pgn::Game::new(self.start);
        for (sample, mv) in self.moves() {
            game.play(mv).expect("a game holds only legal moves");
            if let Some(score) = sample.score {
                // PGN readers recognise an engine's score by the depth after it. The format stores no depth, so the
                // depth is written as 0.
                game.comment(format_args!("{}/0", Score::new(score.into())));
            }
        }
        game.set_result(match self.winner {
            Some(Color::White) => GameResult::WhiteWins,
            Some(Color::Black) => GameResult::BlackWins,
            None => GameResult::Draw,
        });
        game
    }

    /// Encodes the game. A viriformat file is such games end to end. The start position's halfmove clock is capped at
    /// 100, and its move number at 65,535.
    pub fn to_bytes(&self) -> Vec<u8> {
        let moves = self.moves.iter().flat_map(|&(mv, score)| packing::pack_move(mv, score));
        packing::pack_header(&self.start, self.winner).into_iter().chain(moves).chain(packing::END).collect()
    }

    /// Writes [the encoded game](Self::to_bytes) in one `write_all`.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_to(&self, mut output: impl Write) -> io::Result<()> {
        output.write_all(&self.to_bytes())
    }
}
