//! A castling right that nobody took out does not make a game Chess960.

use tabia_formats::pgn::Reader;
use tabia_formats::{AnyReader, Variant};

const STALE: &str = "3k4/8/8/8/8/8/1r6/R4K2 w Q - 0 1";

#[test]
fn a_game_is_chess960_only_if_it_says_or_shows_so() {
    for (tag, fen, is_chess960) in [
        ("", STALE, false),
        ("", "r4rk1/ppp2ppp/8/8/8/8/PPP2PPP/R1BQ1RK1 w KQkq - 0 9", false),
        ("[Variant \"Standard\"]", STALE, false),
        ("[Variant \"From Position\"]", "3k4/8/8/8/8/8/1r6/R4K2 w A - 0 1", false),
        ("[Variant \"Chess960\"]", STALE, true),
        ("", "3k4/8/8/8/8/8/1r6/R4K2 w A - 0 1", true),
        ("", "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1", true),
        ("", "bbq1nrkr/ppp1pppp/2np4/8/4P3/2N5/PPPP1PPP/BBQ1NRKR w KQkq - 0 3", true),
    ] {
        let text = format!("{tag}[FEN \"{fen}\"] *");
        let mut reader = Reader::new(text.as_bytes());
        let game = reader.next().unwrap().unwrap();
        assert_eq!(
            (game.start().castling_rooks().any(), reader.warnings().is_empty()),
            (is_chess960, is_chess960),
            "{text}"
        );
        assert_eq!(game.to_string().contains("Chess960"), is_chess960, "{text}");
    }
}

#[test]
fn a_reader_can_be_told_the_rules() {
    for text in [STALE.to_owned(), format!("[FEN \"{STALE}\"] *")] {
        for (variant, may_castle) in
            [(Variant::Standard, false), (Variant::Unstated, false), (Variant::Chess960, true)]
        {
            let record = AnyReader::new(text.as_bytes()).unwrap().variant(variant).next().unwrap().unwrap();
            assert_eq!(record.start().castling_rooks().any(), may_castle);
        }
    }
}
