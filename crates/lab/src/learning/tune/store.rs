//! Keeping shards: in memory while there is room, and then in a temporary file.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use super::shard::{Shard, Sizes};

pub(super) struct Store {
    /// The most bytes to hold in memory.
    room: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    in_memory: u64,
    on_disk: u64,
    file: Option<File>,
}

/// A handle to a shard, which is in memory or in the temporary file.
pub(super) struct Kept {
    pub(super) positions: usize,
    pub(super) long_sums: usize,
    place: Place,
}

enum Place {
    Memory(Shard),
    Disk(u64, Sizes),
}

impl Store {
    pub(super) fn new(room: u64) -> Self {
        Self { room, state: Mutex::default() }
    }

    pub(super) fn keep(&self, shard: &Shard) -> io::Result<Kept> {
        let (parts, mut state) = (shard.parts(), self.state.lock().unwrap_or_else(PoisonError::into_inner));
        let sizes = parts.map(<[u8]>::len);
        let (size, offset) = (sizes.iter().sum::<usize>() as u64, state.on_disk);
        let place = if state.in_memory + size <= self.room {
            state.in_memory += size;
            Place::Memory(shard.clone())
        } else {
            let file = state.file.take().map_or_else(tempfile::tempfile, Ok)?;
            let file = state.file.insert(file);
            parts.into_iter().try_for_each(|part| file.write_all(part))?;
            state.on_disk += size;
            Place::Disk(offset, sizes)
        };
        Ok(Kept { positions: shard.positions.len(), long_sums: shard.long_sums.len(), place })
    }

    /// Returns a shard. Call this only after the last `keep`, since it moves the file's offset.
    pub(super) fn fetch<'a>(&self, kept: &'a Kept) -> io::Result<Cow<'a, Shard>> {
        match kept.place {
            Place::Memory(ref shard) => Ok(Cow::Borrowed(shard)),
            Place::Disk(offset, sizes) => {
                let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
                let file = state.file.as_mut().ok_or(io::ErrorKind::NotFound)?;
                file.seek(SeekFrom::Start(offset))?;
                Shard::read(file, sizes).map(Cow::Owned)
            }
        }
    }

    /// The bytes in memory, and those in the file.
    pub(super) fn bytes(&self) -> (u64, u64) {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        (state.in_memory, state.on_disk)
    }
}
