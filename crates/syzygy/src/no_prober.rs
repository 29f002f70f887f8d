//! For the machines on which `pyrrhic-rs` is not built: programs compile there, and are told that no tables open.

use std::path::PathBuf;

use tabia_board::Board;
use tabia_search::Wdl;

use crate::OpenError;
use crate::root::Distances;

pub(crate) enum Prober {}

impl Prober {
    pub(crate) fn open(_: &[PathBuf]) -> Result<Self, OpenError> {
        Err(OpenError::Unsupported)
    }

    pub(crate) fn result(&self, _: &Board) -> Option<Wdl> {
        match *self {}
    }

    pub(crate) fn distances(&self, _: &Board) -> Option<Distances> {
        match *self {}
    }
}
