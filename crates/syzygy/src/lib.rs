//! A prober of Syzygy endgame tablebases, for up to seven pieces. WDL (win, draw, loss) tables give a position's
//! result. DTZ (distance to zeroing) tables give the distance to the next capture or pawn move, which an engine needs
//! to win a won game within the fifty-move rule.
//!
//! ```no_run
//! use tabia_syzygy::{Syzygy, WdlScore};
//!
//! let tables = Syzygy::open(["tables/wdl", "tables/dtz"])?;
//! let board: tabia_board::Board = "8/2K5/4B3/3N4/8/8/4k3/8 b - - 0 1".parse()?;
//! assert_eq!(tables.probe_wdl(&board)?, WdlScore::Loss);
//! assert_eq!(tables.probe_dtz(&board)?, -53);
//!
//! // It is also the search's `Tablebase`.
//! let mut searcher = tabia_search::Searcher::default();
//! searcher.set_tablebase(Some(std::sync::Arc::new(tables)));
//! assert!(searcher.search(board, &tabia_search::Limits::new().depth(4)).score().is_loss());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An engine with its own board type passes a [`Position`] of bitboards instead.
//!
//! There is no global state: a process can have many sets of tables, and probe each from any thread.

// The only unsafe code is the memory mapping of a file.
#![deny(unsafe_code)]

mod checksum;
mod error;
mod file;
mod inventory;
mod material;
mod position;
mod probe;
mod root;
mod score;
mod table;
mod verifier;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use tabia_board::{Board, Game, Move};
use tabia_engine::Wdl;

pub use error::{OpenError, ProbeError};
use inventory::{BadFiles, Inventory, Tables, Unverified};
pub use position::{BestMoves, Position, RootMove};
use root::History;
pub use score::WdlScore;
#[doc(no_inline)]
pub use tabia_engine::Tablebase;
use table::Metric;

/// An open set of Syzygy tables. A clone is cheap, and shares the files.
///
/// A probe fails if castling is still allowed, or if a table that it needs is missing. Besides the position's own
/// table, it needs the smaller tables that captures lead to.
///
/// # The files must not change
/// A file is mapped into memory when it is first needed. From then until the last clone is dropped, nothing may
/// write to it or shorten it, which is undefined behaviour and usually ends the process. To replace a table,
/// write a new file and rename it over the old one.
///
/// # Damaged files
/// Whatever a file contains, a probe neither panics nor hangs. Each file's checksum is verified when the file is first
/// needed. A file that fails is set aside: probes that need it fail, and [`take_errors`](Self::take_errors) reports it.
///
/// [`probe_wdl`](Self::probe_wdl) and [`probe_dtz`](Self::probe_dtz) wait for the verification. The probes meant for a
/// search, which are those of [`Tablebase`] and those that take a [`Position`], wait only for a file of up to 32 MiB. A
/// larger file is verified on a background thread, and these probes get no answer from it until it has passed.
#[derive(Clone)]
pub struct Syzygy {
    inventory: Arc<Inventory>,
    probe_limit: usize,
    has_fifty_move_rule: bool,
    reads_checksums: bool,
}

impl Syzygy {
    /// The most pieces in any table, kings included.
    pub const MAX_PIECES: usize = material::MAX_PIECES;

    /// Opens the `.rtbw` and `.rtbz` files that are directly in these folders. It checks only each file's
    /// length and first bytes, and leaves the rest until the file is needed.
    ///
    /// # Errors
    /// If a folder cannot be read, a file fails that check, or there is no table.
    pub fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, OpenError> {
        Self::open_with(folders, BadFiles::Refuse)
    }

    /// Like [`open`](Self::open), but a bad file is set aside and the rest are used.
    ///
    /// ```no_run
    /// let tables = tabia_syzygy::Syzygy::open_lenient(["tables"])?;
    /// for error in tables.take_errors() {
    ///     eprintln!("{error}");
    /// }
    /// # Ok::<(), tabia_syzygy::OpenError>(())
    /// ```
    ///
    /// # Errors
    /// If a folder cannot be read, or no table is left.
    pub fn open_lenient(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, OpenError> {
        Self::open_with(folders, BadFiles::SetAside)
    }

    fn open_with(
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
        bad_files: BadFiles,
    ) -> Result<Self, OpenError> {
        let folders: Vec<_> = folders.into_iter().map(|folder| folder.as_ref().to_owned()).collect();
        let inventory = Arc::new(Inventory::of(&folders, bad_files)?);
        Ok(Self {
            inventory,
            probe_limit: Self::MAX_PIECES,
            has_fifty_move_rule: true,
            reads_checksums: true,
        })
    }

    /// Sets the most pieces for which the [`Tablebase`] methods give an answer. It replaces any earlier limit.
    #[doc(alias = "SyzygyProbeLimit")]
    #[must_use]
    pub fn probe_limit(self, pieces: usize) -> Self {
        Self { probe_limit: pieces, ..self }
    }

    /// Sets whether the [`Tablebase`] methods apply the fifty-move rule, and so report cursed wins and blessed losses
    /// as draws. The default is true.
    #[doc(alias = "Syzygy50MoveRule")]
    #[must_use]
    pub fn fifty_move_rule(self, applies: bool) -> Self {
        Self { has_fifty_move_rule: applies, ..self }
    }

    /// Sets whether a file must pass its checksum before it is used. The default is true. Without the check a damaged
    /// file can give wrong answers, so turn it off only for large sets that have been verified in some other way.
    #[doc(alias = "SyzygyChecksums")]
    #[must_use]
    pub fn checksums(self, are_read: bool) -> Self {
        Self { reads_checksums: are_read, ..self }
    }

    /// Verifies every file's checksum now, so that no probe has to. [`take_errors`](Self::take_errors) then reports the
    /// files that failed.
    pub fn verify(&self) {
        self.inventory.verify();
    }

    /// How many WDL tables (`.rtbw`) it has, less any that are set aside.
    pub fn wdl_tables(&self) -> usize {
        self.inventory.count(Metric::Wdl)
    }

    /// How many DTZ tables (`.rtbz`) it has, less any that are set aside.
    pub fn dtz_tables(&self) -> usize {
        self.inventory.count(Metric::Dtz)
    }

    /// The error of each file that has been set aside since the last call on this value or a clone. Each file is
    /// reported once.
    pub fn take_errors(&self) -> Vec<Arc<OpenError>> {
        self.inventory.take_errors()
    }

    /// The result with best play, assuming that the halfmove clock is 0.
    ///
    /// # Errors
    /// If the position has castling rights or too many pieces, or a WDL table that it needs is missing or bad.
    pub fn probe_wdl(&self, board: &Board) -> Result<WdlScore, ProbeError> {
        probe::check(board)?;
        probe::wdl(self.tables(Unverified::Verify), board)
    }

    /// The plies to the next capture, pawn move or mate with best play, whatever the position's clock says.
    ///
    /// | DTZ | Result |
    /// |---|---|
    /// | 1 to 100 | A win |
    /// | Over 100 | A cursed win. If the phase that exceeds fifty moves comes later, subtract 100 for the distance |
    /// | 0 | A draw |
    /// | Negative | Likewise a loss or a blessed loss. A side that is mated has -1 |
    ///
    /// Some tables count in whole moves, and then the true distance may be one ply more.
    ///
    /// # Errors
    /// As for [`probe_wdl`](Self::probe_wdl). It may also need the position's DTZ table, and the WDL tables that
    /// promotions lead to.
    pub fn probe_dtz(&self, board: &Board) -> Result<i32, ProbeError> {
        probe::check(board)?;
        probe::dtz(self.tables(Unverified::Verify), board)
    }

    /// [`probe_wdl`](Self::probe_wdl) for an engine with a board of its own. It is exact when the fifty-move count
    /// is 0, so a search asks just after a capture or a pawn move.
    ///
    /// # Errors
    /// As for the method that takes a `Board`, and also if the bitboards are not a valid position or a large table is
    /// still being verified.
    pub fn probe_position_wdl(&self, position: &Position) -> Result<WdlScore, ProbeError> {
        probe::wdl(self.tables(Unverified::VerifyIfSmall), &position.board()?)
    }

    /// [`probe_dtz`](Self::probe_dtz) for an engine with a board of its own.
    ///
    /// # Errors
    /// As for the method that takes a `Board`, and also if the bitboards are not a valid position or a large table is
    /// still being verified.
    pub fn probe_position_dtz(&self, position: &Position) -> Result<i32, ProbeError> {
        probe::dtz(self.tables(Unverified::VerifyIfSmall), &position.board()?)
    }

    /// The root moves that an engine with its own board type should choose among. Playing any of them on every turn
    /// wins a won game. If a DTZ table cannot be used, the result is instead every move that preserves the WDL result.
    ///
    /// `has_repeated` is whether any position has occurred twice since the last capture or pawn move. If so, only the
    /// quickest wins are kept, because they cannot lead to another repetition.
    ///
    /// # Errors
    /// As for [`probe_position_wdl`](Self::probe_position_wdl), of the position or of one that a move leads to.
    pub fn probe_position_root(
        &self,
        position: &Position,
        has_repeated: bool,
    ) -> Result<BestMoves, ProbeError> {
        let (tables, board) = (self.tables(Unverified::VerifyIfSmall), position.board()?);
        let (history, mut moves) = (History::unknown(&board, has_repeated), board.legal_moves().to_vec());
        let by_distance = root::filter_by_distance(tables, &history, &mut moves);
        let makes_progress = by_distance.is_ok();
        let score = by_distance.or_else(|_| root::filter_by_result(tables, &history, &mut moves))?;
        let score = score.unwrap_or(if board.in_check() { WdlScore::Loss } else { WdlScore::Draw });
        Ok(BestMoves { score, moves: moves.into_iter().map(RootMove::of).collect(), makes_progress })
    }

    fn tables(&self, unverified: Unverified) -> Tables<'_> {
        let unverified = if self.reads_checksums { unverified } else { Unverified::Trust };
        Tables { inventory: &self.inventory, unverified }
    }

    /// Runs a probe for the `Tablebase` methods, if the position is within the probe limit.
    fn answer(&self, board: &Board, score: impl FnOnce(Tables<'_>) -> Option<WdlScore>) -> Option<Wdl> {
        if board.occupied().len() > self.probe_limit || probe::check(board).is_err() {
            return None;
        }
        let score = score(self.tables(Unverified::VerifyIfSmall))?;
        Some(if self.has_fifty_move_rule {
            score.with_fifty_move_rule()
        } else {
            score.without_fifty_move_rule()
        })
    }
}

impl Tablebase for Syzygy {
    fn max_pieces(&self) -> usize {
        self.inventory.max_pieces().min(self.probe_limit)
    }

    /// The result, assuming that the halfmove clock is 0.
    fn probe(&self, board: &Board) -> Option<Wdl> {
        self.answer(board, |tables| probe::wdl(tables, board).ok())
    }

    /// Needs the position's DTZ table, and the WDL table of whatever one move can lead to.
    fn filter_root(&self, game: &Game, moves: &mut Vec<Move>) -> Option<Wdl> {
        self.answer(game.board(), |tables| {
            root::filter_by_distance(tables, &History::of(game), moves).ok()?
        })
    }

    /// Needs only the WDL tables.
    fn filter_root_by_result(&self, game: &Game, moves: &mut Vec<Move>) -> Option<Wdl> {
        self.answer(game.board(), |tables| root::filter_by_result(tables, &History::of(game), moves).ok()?)
    }
}

impl fmt::Debug for Syzygy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Syzygy")
            .field("wdl_tables", &self.wdl_tables())
            .field("dtz_tables", &self.dtz_tables())
            .field("max_pieces", &self.max_pieces())
            .field("fifty_move_rule", &self.has_fifty_move_rule)
            .finish_non_exhaustive()
    }
}
