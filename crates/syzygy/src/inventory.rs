//! Which tables there are, and what each of them stores for a position.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tabia_board::{Board, MaterialKey, PieceKind};

use crate::file::TableFile;
use crate::material::{self, Armies};
use crate::table::Metric;
use crate::verifier::Verifier;
use crate::{OpenError, ProbeError, WdlScore};

/// A file up to this size is verified by the probe that first needs it, in a few hundredths of a second.
const SMALL_FILE_BYTES: usize = 32 << 20;

/// What to do about a file that is seen to be bad when its folder is opened.
#[derive(Clone, Copy)]
pub(crate) enum BadFiles {
    Refuse,
    SetAside,
}

#[derive(Default)]
pub(crate) struct Inventory {
    files: Vec<Arc<TableFile>>,
    /// Indices into `files`, by canonical material.
    wdl: BTreeMap<MaterialKey, usize>,
    dtz: BTreeMap<MaterialKey, usize>,
    max_pieces: usize,
    verifier: Verifier,
}

impl Inventory {
    pub(crate) fn of(folders: &[PathBuf], bad_files: BadFiles) -> Result<Self, OpenError> {
        let mut inventory = Self::default();
        for folder in folders {
            for file in tables_in(folder)? {
                match (file.check(), bad_files) {
                    (Ok(_), _) => {}
                    (Err(error), BadFiles::Refuse) => return Err(error),
                    (Err(error), BadFiles::SetAside) => drop(file.set_aside(error)),
                }
                inventory.add(file);
            }
        }
        let Some(max_pieces) = inventory.largest_usable() else {
            // Report a bad file if there is one, since that is more helpful than "no tables".
            let fault = inventory.files.iter().find_map(|file| file.check().err());
            return Err(fault.unwrap_or_else(|| OpenError::NoTables { folders: folders.to_vec() }));
        };
        Ok(Self { max_pieces, ..inventory })
    }

    /// Adds a file. Of two copies of a table, the first that is not set aside is used.
    fn add(&mut self, file: TableFile) {
        let places = if file.metric() == Metric::Wdl { &mut self.wdl } else { &mut self.dtz };
        match places.entry(material::canonical(file.material())) {
            Entry::Occupied(place) if !self.files[*place.get()].is_set_aside() => {}
            place => drop(place.insert_entry(self.files.len())),
        }
        self.files.push(Arc::new(file));
    }

    /// The most pieces in a usable WDL table: one that is not set aside, and whose captures all lead to tables that are
    /// present.
    fn largest_usable(&self) -> Option<usize> {
        let mut smallest_first: Vec<_> = self.wdl.values().map(|&place| &self.files[place]).collect();
        smallest_first.sort_by_key(|file| material::pieces(file.material()));
        let (mut complete, mut largest) = (BTreeSet::from_iter([Armies::KINGS]), None);
        for file in smallest_first {
            let armies = Armies::of(file.material());
            if armies.after_captures().iter().all(|smaller| complete.contains(smaller)) {
                complete.insert(armies);
                largest = largest.max((!file.is_set_aside()).then(|| material::pieces(file.material())));
            }
        }
        largest
    }

    pub(crate) fn max_pieces(&self) -> usize {
        self.max_pieces
    }

    pub(crate) fn count(&self, metric: Metric) -> usize {
        let places = if metric == Metric::Wdl { &self.wdl } else { &self.dtz };
        places.values().filter(|&&place| !self.files[place].is_set_aside()).count()
    }

    pub(crate) fn take_errors(&self) -> Vec<Arc<OpenError>> {
        self.files.iter().filter_map(|file| file.take_error()).collect()
    }

    pub(crate) fn verify(&self) {
        self.files.iter().for_each(|file| file.verify(|| true));
    }
}

/// What a probe does with a file whose checksum has not been verified yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unverified {
    Verify,
    /// Verify a small file at once. For a large file, fail the probe and verify the file in the background.
    VerifyIfSmall,
    Trust,
}

/// An inventory, with one probe's policy for unverified files.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub(crate) inventory: &'a Inventory,
    pub(crate) unverified: Unverified,
}

impl<'a> Tables<'a> {
    /// See [`Table::wdl`](crate::table::Table::wdl).
    #[inline]
    pub(crate) fn stored_wdl(self, board: &Board) -> Result<WdlScore, ProbeError> {
        if board.occupied() == board.by_kind(PieceKind::King) {
            return Ok(WdlScore::Draw);
        }
        match self.inventory.wdl.get(&material::canonical(board.material_key())) {
            Some(&place) => self.file(place)?.read(|table, bytes| table.wdl(bytes, board)),
            None => Err(ProbeError::MissingWdl { material: material::as_named(board.material_key()) }),
        }
    }

    /// See [`Table::dtz`](crate::table::Table::dtz).
    pub(crate) fn stored_dtz(self, board: &Board, score: WdlScore) -> Result<Option<i32>, ProbeError> {
        match self.inventory.dtz.get(&material::canonical(board.material_key())) {
            Some(&place) => self.file(place)?.read(|table, bytes| table.dtz(bytes, board, score)),
            None => Err(ProbeError::MissingDtz { material: material::as_named(board.material_key()) }),
        }
    }

    #[inline]
    fn file(self, place: usize) -> Result<&'a TableFile, ProbeError> {
        let file = &self.inventory.files[place];
        if !file.is_verified() && self.unverified != Unverified::Trust {
            let is_put_off = self.unverified == Unverified::VerifyIfSmall && file.length() > SMALL_FILE_BYTES;
            if is_put_off && (!file.enqueue() || self.inventory.verifier.request(file)) {
                return Err(ProbeError::Unverified { material: material::as_named(file.material()) });
            }
            file.verify(|| true);
        }
        Ok(file)
    }
}

/// The tables in a folder, sorted by name so that the same folder always gives the same errors.
fn tables_in(folder: &Path) -> Result<impl Iterator<Item = TableFile>, OpenError> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(OpenError::unreadable(folder))?;
    paths.sort_unstable();
    let files = paths.into_iter().filter_map(|path| TableFile::named(&path));
    Ok(files.filter(|file| (3..=material::MAX_PIECES).contains(&material::pieces(file.material()))))
}
