//! Which tables there are. The prober cannot be asked: it claims every table, crashes on a truncated one,
//! and forgets a WDL table once it has missed the DTZ table of the same name.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tabia_board::{Board, Color, MaterialKey, PieceKind};

use crate::OpenError;

const WDL_MAGIC: [u8; 4] = [0x71, 0xe8, 0x23, 0x5d];
const DTZ_MAGIC: [u8; 4] = [0xd7, 0x66, 0x0c, 0xa5];
/// A table is whole blocks and then a checksum.
const BLOCK_BYTES: u64 = 64;
const CHECKSUM_BYTES: u64 = 16;
const MAX_PIECES: usize = 7;

pub(crate) struct Inventory {
    wdl: HashSet<Material>,
    dtz: HashSet<Material>,
    /// The WDL tables that have all those that their captures lead to, which a probe also reads.
    usable: HashSet<Material>,
}

impl Inventory {
    pub(crate) fn of(folders: &[PathBuf]) -> Result<Self, OpenError> {
        let (mut wdl, mut dtz) = (HashSet::new(), HashSet::new());
        for folder in folders {
            for entry in fs::read_dir(folder).map_err(unreadable(folder))? {
                let path = entry.map_err(unreadable(folder))?.path();
                let (tables, magic) = match path.extension().and_then(|extension| extension.to_str()) {
                    Some("rtbw") => (&mut wdl, WDL_MAGIC),
                    Some("rtbz") => (&mut dtz, DTZ_MAGIC),
                    _ => continue,
                };
                if let Some(material) = Material::named_by(&path) {
                    check(&path, magic)?;
                    tables.insert(material);
                }
            }
        }
        let inventory = Self { usable: usable(&wdl), wdl, dtz };
        if inventory.max_pieces() == Material::KINGS.pieces() {
            return Err(OpenError::NoTables { folders: folders.to_vec() });
        }
        Ok(inventory)
    }

    pub(crate) fn wdl_tables(&self) -> usize {
        self.wdl.len()
    }

    pub(crate) fn dtz_tables(&self) -> usize {
        self.dtz.len()
    }

    pub(crate) fn max_pieces(&self) -> usize {
        self.usable.iter().map(|material| material.pieces()).max().unwrap_or_default()
    }

    pub(crate) fn has_wdl(&self, board: &Board) -> bool {
        board.castling_rooks().is_empty() && self.usable.contains(&Material::of(board.material_key()))
    }

    pub(crate) fn has_dtz(&self, board: &Board) -> bool {
        let material = Material::of(board.material_key());
        self.has_wdl(board) && (material == Material::KINGS || self.dtz.contains(&material))
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> OpenError {
    move |cause| OpenError::Unreadable { path: path.to_owned(), cause }
}

fn check(path: &Path, magic: [u8; 4]) -> Result<(), OpenError> {
    let length = fs::metadata(path).map_err(unreadable(path))?.len();
    if length % BLOCK_BYTES != CHECKSUM_BYTES || length < BLOCK_BYTES {
        return Err(OpenError::Truncated { path: path.to_owned(), length });
    }
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).map_err(unreadable(path))?;
    if start == magic { Ok(()) } else { Err(OpenError::NotATable { path: path.to_owned() }) }
}

fn usable(tables: &HashSet<Material>) -> HashSet<Material> {
    let mut smallest_first: Vec<_> = tables.iter().copied().collect();
    smallest_first.sort_by_key(|material| material.pieces());
    let mut usable = HashSet::from([Material::KINGS]);
    for material in smallest_first {
        if material.after_captures().iter().all(|smaller| usable.contains(smaller)) {
            usable.insert(material);
        }
    }
    usable
}

/// How many of each kind a side has, from pawns to queens.
type Army = [usize; 5];

/// The two armies, in an order that forgets their colours, since one table serves both ways.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Material([Army; 2]);

impl Material {
    const KINGS: Self = Self([[0; 5]; 2]);

    fn new(one: Army, other: Army) -> Self {
        Self([one.max(other), one.min(other)])
    }

    fn of(key: MaterialKey) -> Self {
        let army = |side| std::array::from_fn(|kind| key.count(side, PieceKind::ALL[kind]));
        Self::new(army(Color::White), army(Color::Black))
    }

    /// Only for a name spelt as the prober will ask for it.
    fn named_by(path: &Path) -> Option<Self> {
        let name = path.file_stem()?.to_str()?;
        let key = name.parse().ok().filter(|key: &MaterialKey| key.to_string() == name)?;
        Some(Self::of(key)).filter(|material| (3..=MAX_PIECES).contains(&material.pieces()))
    }

    fn pieces(self) -> usize {
        2 + self.0.as_flattened().iter().sum::<usize>()
    }

    fn after_captures(self) -> Vec<Self> {
        const PAWN: usize = PieceKind::Pawn.index();
        let without = |mut army: Army, kind: usize| {
            army[kind] = army[kind].checked_sub(1)?;
            Some(army)
        };
        let mut results = Vec::new();
        for [ours, theirs] in [self.0, [self.0[1], self.0[0]]] {
            for (victim, theirs) in (0..5).filter_map(|kind| Some((kind, without(theirs, kind)?))) {
                results.push(Self::new(ours, theirs));
                // A pawn that takes a piece may promote as it does.
                for promotion in (1..5).filter(|_| victim != PAWN) {
                    results.extend(without(ours, PAWN).map(|mut ours| {
                        ours[promotion] += 1;
                        Self::new(ours, theirs)
                    }));
                }
            }
        }
        results
    }
}
