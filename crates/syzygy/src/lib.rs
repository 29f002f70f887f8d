//! Syzygy endgame tablebases, as the search's [`Tablebase`]: results (WDL) in the tree, and distances to the
//! next capture or pawn move (DTZ) at the root, so that a won game is won within the fifty-move rule.
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use tabia_search::{Limits, Searcher};
//! use tabia_syzygy::Syzygy;
//!
//! let mut searcher = Searcher::default();
//! searcher.set_tablebase(Some(Arc::new(Syzygy::open(["tables/wdl", "tables/dtz"])?)));
//! let board: tabia_board::Board = "8/8/8/4k3/8/8/8/KBN5 w - - 0 1".parse()?;
//! assert!(searcher.search(board, &Limits::new().depth(4)).score().is_win());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The prober, `pyrrhic-rs`, keeps its tables in global state. So a process has one set open at a time, which
//! any number of searchers can share. It is built for x86-64 and for Apple's processors: on other machines, such
//! as Arm Linux, opening tables gives [`OpenError::Unsupported`].

mod error;
mod inventory;
#[cfg_attr(not(any(target_arch = "x86_64", target_vendor = "apple")), path = "no_prober.rs")]
mod prober;
mod root;

use std::fmt;
use std::path::Path;

use tabia_board::{Board, Game, Move};
use tabia_search::{Tablebase, Wdl};

pub use error::OpenError;
use inventory::Inventory;
use prober::Prober;

/// An open set of Syzygy tables. Dropping it lets another be opened.
///
/// It knows no position in which castling is still allowed, nor one from which a capture leads to a table
/// that is missing.
pub struct Syzygy {
    inventory: Inventory,
    prober: Prober,
}

impl Syzygy {
    /// Opens the `.rtbw` and `.rtbz` files that are directly in these folders.
    ///
    /// Each file's first bytes and length are checked, but not its contents. Damage inside a table, or a cut
    /// that takes off a multiple of 64 bytes, can give wrong results or crash the process: verify downloads
    /// by their checksums. Tables are mapped when they are first needed, so the files must stay as they
    /// are, and so must the working directory if a folder is relative.
    ///
    /// # Errors
    /// If a folder cannot be read, a table is damaged, or there is none. Only when the folders are in order
    /// does it report [`OpenError::AlreadyOpen`], so a caller can keep its old set until then; and likewise
    /// [`OpenError::Unsupported`], on a machine that the prober is not built for.
    pub fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, OpenError> {
        let folders: Vec<_> = folders.into_iter().map(|folder| folder.as_ref().to_owned()).collect();
        let inventory = Inventory::of(&folders)?;
        Ok(Self { inventory, prober: Prober::open(&folders)? })
    }

    /// How many WDL tables (`.rtbw`) it has.
    pub fn wdl_tables(&self) -> usize {
        self.inventory.wdl_tables()
    }

    /// How many DTZ tables (`.rtbz`) it has.
    pub fn dtz_tables(&self) -> usize {
        self.inventory.dtz_tables()
    }

    /// The plies to the next capture, pawn move or mate with best play, whatever the position's clock says:
    /// positive if the side to move wins, negative if it loses, and 0 for a draw or a finished game.
    ///
    /// Beyond 100 either way, the fifty-move rule makes it a draw. Some tables count in whole moves, and
    /// then the true distance may be one ply more.
    pub fn dtz(&self, board: &Board) -> Option<i32> {
        self.inventory.has_dtz(board).then(|| self.prober.distances(board))?.map(|distances| distances.root)
    }
}

impl Tablebase for Syzygy {
    fn max_pieces(&self) -> usize {
        self.inventory.max_pieces()
    }

    /// The result as it is with a fresh fifty-move count.
    fn probe(&self, board: &Board) -> Option<Wdl> {
        self.inventory.has_wdl(board).then(|| self.prober.result(board))?
    }

    /// Needs the position's DTZ table, and the WDL table of whatever one move can lead to.
    fn filter_root(&self, game: &Game, moves: &mut Vec<Move>) -> Option<Wdl> {
        let board = game.board();
        let distances = self.inventory.has_dtz(board).then(|| self.prober.distances(board))??;
        root::keep_best(game, moves, &distances.moves)
    }
}

impl fmt::Debug for Syzygy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Syzygy")
            .field("wdl_tables", &self.wdl_tables())
            .field("dtz_tables", &self.dtz_tables())
            .field("max_pieces", &self.max_pieces())
            .finish_non_exhaustive()
    }
}
