//! `tabia book`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use tabia_formats::AnyRecord;
use tabia_formats::polyglot::BookBuilder;

use crate::cli::console::{self, say};
use crate::cli::files::Output;
use crate::cli::input;

/// Make a Polyglot opening book from games
///
/// A move's weight is 2 for each game that its side won, and 1 for each that was drawn or has no result.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  tabia book games.pgn.zst --output book.bin --plies 20 --min-games 5")]
pub(crate) struct Arguments {
    /// PGN files, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The book, or - for standard output
    #[arg(short, long, value_name = "FILE", value_parser = Output::parser())]
    output: Output,
    /// Take this many plies from the start of each game
    #[arg(long, visible_alias = "max-ply", value_name = "N", default_value_t = BookBuilder::DEFAULT_PLIES)]
    plies: usize,
    /// Leave out the moves that were played in fewer games
    #[arg(long, visible_alias = "min-game", value_name = "N", default_value_t = BookBuilder::DEFAULT_MIN_GAMES)]
    min_games: u32,
}

pub(crate) fn run(Arguments { files, output, plies, min_games }: Arguments) -> Result<()> {
    let (mut builder, mut games, mut skipped) =
        (BookBuilder::new().plies(plies).min_games(min_games), 0_u64, Vec::new());
    let counter = console::progress_counter();
    counter.set_prefix("games");
    for path in &files {
        skipped.push(input::read_records(path, None, |record, _| {
            let AnyRecord::Pgn(game) = record else {
                bail!("{} holds positions, and a book is made from PGN", input::name(path))
            };
            builder.add(&game);
            games += 1;
            counter.inc(1);
            Ok(())
        })?);
    }
    counter.finish_and_clear();
    let book = builder.build();
    ensure!(
        !book.is_empty(),
        "no book was written: of {games} games, no move both scored and was played in at least {min_games} (--min-games)"
    );
    output.write(book.as_bytes())?;
    say!("{} moves from {games} games in {output}", book.len())?;
    skipped.into_iter().try_for_each(input::Skipped::into_result)
}
