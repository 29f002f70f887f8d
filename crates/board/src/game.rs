//! A game: a start position and the moves played from it.

use alloc::vec;
use alloc::vec::Vec;

use crate::{Board, Color, Ending, IllegalMoveError, Move, Outcome};

/// A start position and the moves played from it. Unlike a board, it has the history needed to detect repetition.
///
/// With the feature `serde` it is stored as its start, its moves as UCI text, and any declared end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Never empty: the start, then the position after each move.
    boards: Vec<Board>,
    moves: Vec<Move>,
    declared: Option<Outcome>,
}

impl Game {
    /// A game that starts from `start`.
    pub fn new(start: Board) -> Self {
        Self { boards: vec![start], moves: Vec::new(), declared: None }
    }

    /// The position now.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.boards[self.moves.len()]
    }

    /// The position before the first move.
    pub fn start(&self) -> &Board {
        &self.boards[0]
    }

    /// Every position so far, from the start to [`board`](Self::board).
    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// The positions that can still recur: those since the last capture or pawn move, the present one last.
    ///
    /// ```
    /// use tabia_board::{Board, Game};
    ///
    /// let mut game = Game::new(Board::start());
    /// for text in ["Nf3", "e5", "Nc3"] {
    ///     game.play(game.board().parse_san(text)?)?;
    /// }
    /// assert_eq!((game.boards().len(), game.reversible_boards().len()), (4, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reversible_boards(&self) -> &[Board] {
        &self.boards[self.moves.len().saturating_sub(self.board().halfmove_clock().into())..]
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move. Any legal move is accepted, even after a draw by rule or a declared end, because real games
    /// sometimes continue after either. Playing a move cancels a declared end.
    ///
    /// # Errors
    /// If the move is not legal. The game is then unchanged.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMoveError> {
        self.boards.push(self.board().play(mv)?);
        self.moves.push(mv);
        self.declared = None;
        Ok(())
    }

    /// Takes back the last move, if there is one, and any declared end with it.
    ///
    /// ```
    /// use tabia_board::{Board, Game};
    ///
    /// let mut game = Game::new(Board::start());
    /// let mv = game.board().parse_san("e4")?;
    /// game.play(mv)?;
    /// assert_eq!((game.undo(), game.undo()), (Some(mv), None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.boards.pop();
        self.declared = None;
        Some(mv)
    }

    /// How many times the current position has occurred, including this time.
    ///
    /// ```
    /// use tabia_board::{Board, Game};
    ///
    /// let mut game = Game::new(Board::start());
    /// for text in ["Nf3", "Nf6", "Ng1", "Ng8"] {
    ///     game.play(game.board().parse_san(text)?)?;
    /// }
    /// assert_eq!(game.repetitions(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn repetitions(&self) -> usize {
        let same_mover = self.reversible_boards().iter().rev().step_by(2);
        same_mover.filter(|earlier| earlier.key() == self.board().key()).count()
    }

    /// Declares an end that the position does not show: a resignation, an agreed draw, a forfeit or an adjudication.
    ///
    /// ```
    /// use tabia_board::{Board, Color, Ending, Game, Outcome};
    ///
    /// let mut game = Game::new(Board::start());
    /// game.declare(Outcome::win(Color::Black, Ending::Resignation));
    /// assert_eq!(game.outcome().unwrap().winner, Some(Color::Black));
    /// ```
    pub fn declare(&mut self, outcome: Outcome) {
        self.declared = Some(outcome);
    }

    /// Ends the game because `side` is out of time: a loss, or a draw if the other side cannot mate.
    ///
    /// ```
    /// use tabia_board::{Color, Ending, Game, Outcome};
    ///
    /// let mut game = Game::new("4k3/8/8/8/8/8/8/Q3K3 w - - 0 1".parse()?);
    /// game.time_out(Color::White);
    /// assert_eq!(game.outcome(), Some(Outcome::draw(Ending::Timeout)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn time_out(&mut self, side: Color) {
        let winner = self.board().has_mating_material(!side).then_some(!side);
        self.declare(Outcome { winner, ending: Ending::Timeout });
    }

    /// How the game has ended if every draw is claimed at once, as in play between engines.
    pub fn outcome(&self) -> Option<Outcome> {
        self.forced_outcome()
            .or_else(|| self.draw_by_rule(100, Ending::FiftyMoves, 3, Ending::ThreefoldRepetition))
    }

    /// How the game has ended, leaving out the draws that a player has to claim.
    ///
    /// ```
    /// use tabia_board::{Ending, Game, Outcome};
    ///
    /// // After fifty moves a draw can be claimed, but the game goes on if nobody does.
    /// let game = Game::new("4k3/8/8/8/8/8/8/R3K3 w - - 100 80".parse()?);
    /// assert_eq!(game.outcome(), Some(Outcome::draw(Ending::FiftyMoves)));
    /// assert_eq!(game.forced_outcome(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn forced_outcome(&self) -> Option<Outcome> {
        let on_the_board = self.board().outcome();
        let by_rule = || self.draw_by_rule(150, Ending::SeventyFiveMoves, 5, Ending::FivefoldRepetition);
        on_the_board.or(self.declared).or_else(by_rule)
    }

    fn draw_by_rule(
        &self,
        plies: u16,
        by_clock: Ending,
        times: usize,
        by_repetition: Ending,
    ) -> Option<Outcome> {
        if self.board().halfmove_clock() >= plies {
            return Some(Outcome::draw(by_clock));
        }
        (self.repetitions() >= times).then_some(Outcome::draw(by_repetition))
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Board::start())
    }
}

impl From<Board> for Game {
    fn from(start: Board) -> Self {
        Self::new(start)
    }
}

impl From<&Board> for Game {
    fn from(start: &Board) -> Self {
        Self::new(*start)
    }
}

impl From<&Game> for Game {
    fn from(game: &Game) -> Self {
        game.clone()
    }
}

#[cfg(feature = "serde")]
mod serialization {
    use alloc::string::{String, ToString};
    use alloc::vec::Vec;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::Game;
    use crate::{Board, CastlingNotation, Outcome};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Game")]
    struct Stored {
        start: Board,
        moves: Vec<String>,
        declared: Option<Outcome>,
    }

    impl Serialize for Game {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let start = *self.start();
            let notation =
                if start.needs_chess960() { CastlingNotation::Chess960 } else { CastlingNotation::Standard };
            let moves = self.moves.iter().map(|mv| mv.uci(notation).to_string()).collect();
            Stored { start, moves, declared: self.declared }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Game {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Stored { start, moves, declared } = Stored::deserialize(deserializer)?;
            let mut game = Self::new(start);
            for (ply, text) in (1_u64..).zip(&moves) {
                let mv = game.board().parse_uci(text);
                let mv = mv.map_err(|error| de::Error::custom(format_args!("ply {ply}: {error}")))?;
                game.play(mv).map_err(de::Error::custom)?;
            }
            Ok(Self { declared, ..game })
        }
    }
}
