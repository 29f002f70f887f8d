//! The frozen machine's plug-ins by their own types. With `--cfg tabia_static` the evaluator calls these in
//! place of any machine's, which is of use only to the benchmark of what trait objects cost.

use super::{StandardKing, StandardMaterial, StandardPawns, StandardPosn, StandardRace};

#[derive(Default)]
pub(crate) struct StaticPlugins {
    pub(crate) material_balance: StandardMaterial,
    pub(crate) analyze_pawns: StandardPawns,
    pub(crate) analyze_king: StandardKing,
    pub(crate) analyze_race: StandardRace,
    analyze_posn: StandardPosn,
}

impl StaticPlugins {
    #[inline(always)]
    pub(crate) fn posn_plugins(&self) -> impl Iterator<Item = &StandardPosn> {
        std::iter::once(&self.analyze_posn)
    }
}
