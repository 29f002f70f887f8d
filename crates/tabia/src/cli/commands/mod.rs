//! The commands. Each is a file with an `Arguments`, whose doc comment is its help, and a `run`.

pub(crate) mod analyse;
pub(crate) mod bench;
pub(crate) mod contest;
pub(crate) mod datagen;
pub(crate) mod explain;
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

macro_rules! commands {
    ($($(#[$attribute:meta])* $name:ident => $module:ident,)*) => {
        #[derive(Debug, clap::Subcommand)]
        pub(crate) enum Command {
            $($(#[$attribute])* $name($module::Arguments),)*
        }

        impl Command {
            pub(crate) fn run(self) -> anyhow::Result<()> {
                match self {
                    $(Self::$name(arguments) => $module::run(arguments),)*
                }
            }
        }
    };
}

commands! {
    Uci => uci,
    #[command(alias = "analyze")]
    Analyse => analyse,
    Explain => explain,
    Review => review,
    Suite => suite,
    Positions => positions,
    Perft => perft,
    Bench => bench,
    Match => contest,
    Datagen => datagen,
    Label => label,
    Shuffle => shuffle,
    Tune => tune,
    TuneSearch => tune_search,
    SetDefaults => set_defaults,
    Train => train,
    Network => network,
}
