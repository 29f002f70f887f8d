//! The commands. Each is a file with an `Arguments`, whose doc comment is its help, and a `run`.

pub(crate) mod analyse;
pub(crate) mod bench;
pub(crate) mod book;
pub(crate) mod contest;
pub(crate) mod datagen;
pub(crate) mod explain;
pub(crate) mod inspect;
pub(crate) mod label;
pub(crate) mod network;
pub(crate) mod perft;
pub(crate) mod positions;
pub(crate) mod review;
pub(crate) mod set_defaults;
pub(crate) mod shuffle;
pub(crate) mod suite;
pub(crate) mod train;
pub(crate) mod tune;
pub(crate) mod tune_search;
pub(crate) mod uci;

use crate::cli::program::Program;

/// Declares the subcommands. Those marked `(program)` evaluate or search, so their `run` is also given the program.
macro_rules! commands {
    ($program:ident; $($(#[$attribute:meta])* $name:ident => $module:ident $(($given:ident))?,)*) => {
        #[derive(Debug, clap::Subcommand)]
        pub(crate) enum Command {
            $($(#[$attribute])* $name($module::Arguments),)*
        }

        impl Command {
            pub(crate) fn run(self, $program: Program<'_>) -> anyhow::Result<()> {
                match self {
                    $(Self::$name(arguments) => $module::run(arguments $(, $given)?),)*
                }
            }
        }
    };
}

commands! {
    program;
    Uci => uci(program),
    #[command(alias = "analyze")]
    Analyse => analyse(program),
    Explain => explain(program),
    Review => review(program),
    Suite => suite(program),
    Positions => positions,
    Book => book,
    Perft => perft,
    Bench => bench(program),
    Match => contest,
    Datagen => datagen(program),
    Label => label,
    Shuffle => shuffle,
    Inspect => inspect,
    Tune => tune(program),
    TuneSearch => tune_search,
    SetDefaults => set_defaults,
    Train => train,
    Network => network,
}
