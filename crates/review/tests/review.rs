//! Reviewing games.

use tabia_board::{Color, PerSide};
use tabia_eval::Score;
use tabia_eval_machine::MachineEvaluator;
use tabia_formats::pgn::{Element, Game, Reader};
use tabia_review::{Mark, Review, Reviewer};
use tabia_search::{Limits, Searcher, StopHandle};

const LOST_QUEEN: &str = "1. e4 e5 2. Nf3 Qh4 3. Nxh4 *";

fn game(text: impl AsRef<[u8]>) -> Game {
    Reader::new(text.as_ref()).next().unwrap().unwrap()
}

fn reviewer() -> Reviewer<MachineEvaluator> {
    Reviewer::new(Searcher::default(), Limits::new().nodes(3_000))
}

fn review(text: &str) -> Review {
    reviewer().review(&game(text)).unwrap()
}

fn annotated(game: &Game) -> Game {
    reviewer().review(game).unwrap().annotate(game)
}

#[test]
fn a_lost_queen_is_a_blunder_and_material_is_its_cause() {
    let review = review(LOST_QUEEN);
    assert_eq!(
        Vec::from_iter(review.moves.iter().map(|mv| mv.mark)),
        [None, None, None, Some(Mark::Blunder), None]
    );
    let blunder = &review.moves[3];
    assert!(blunder.score > Score::new(500) && blunder.best_score < Score::new(150));
    assert!(blunder.terms[0].name.contains("material") && blunder.terms[0].centipawns < -500, "{blunder:?}");
    assert_ne!(blunder.better_san[0], "Qh4");
    assert!(review.accuracy[Color::White] > Some(85.0) && review.accuracy[Color::Black] < Some(55.0));
}

#[test]
fn a_game_with_no_move_has_no_accuracy_and_is_left_as_it_is() {
    let empty = game("[Event \"Bye\"]\n\n{No game.} 1-0");
    assert_eq!(reviewer().review(&empty).unwrap().accuracy, PerSide([None, None]));
    assert_eq!(annotated(&empty), empty);
}

#[test]
fn a_stopped_search_gives_no_review() {
    let handle = StopHandle::new();
    handle.stop();
    let mut stopped = reviewer();
    stopped.set_limits(Limits::new().nodes(3_000).stop_handle(handle));
    assert_eq!(stopped.review(&game(LOST_QUEEN)), None);
}

#[test]
fn a_repetition_throws_away_a_win() {
    let review = review(
        "[FEN \"7k/8/8/8/8/8/R7/K7 b - - 0 1\"]\n\n1... Kg8 2. Rb2 Kh8 3. Ra2 Kg8 4. Rb2 Kh8 5. Ra2 1/2-1/2",
    );
    let last = review.moves.last().unwrap();
    assert_eq!((last.score, last.mark), (Score::DRAW, Some(Mark::Blunder)));
}

#[test]
fn a_repetition_that_nobody_claimed_is_no_draw() {
    // The king goes another way each time, so the last position has stood thrice and no move from it repeats thrice.
    let moves = "1... Kg8 2. Rb2 Kh8 3. Ra2 Kh7 4. Rc2 Kh8 5. Ra2 1-0";
    let review = review(&format!("[FEN \"7k/8/8/8/8/8/R7/K7 b - - 0 1\"]\n\n{moves}"));
    assert!(review.moves.last().unwrap().score > Score::new(300));
}

#[test]
fn a_queen_that_is_won_on_the_way_to_being_mated_explains_nothing() {
    let legal = game("1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0");
    let review = reviewer().review(&legal).unwrap();
    assert!(review.moves[9].terms.iter().all(|term| term.centipawns < 0), "{:?}", review.moves[9]);
    assert!(review.annotate(&legal).to_string().replace('\n', " ").contains("This allows mate."));
}

#[test]
fn the_notes_in_a_variation_are_not_the_moves_own_but_those_after_it_are() {
    let text = annotated(&game("1. f3 e5 2. g4 (2. h3 {[%eval #0]}) $1 Qh4# (2... a6 {[%eval #0]}) 0-1"))
        .to_string();
    assert!(text.replace('\n', " ").contains("Qh4# {[%eval #0]}") && !text.contains("g4 $4"), "{text}");
}

#[test]
fn the_moves_after_a_null_move_are_reviewed_too() {
    let review = review("1. e4 -- 2. d4 Z0 3. Nf3 *");
    assert_eq!(
        Vec::from_iter(review.moves.iter().map(|mv| (mv.ply, &mv.san[..]))),
        [(0, "e4"), (2, "d4"), (4, "Nf3")]
    );
}

#[test]
fn a_mate_is_counted_from_the_position_that_its_comment_follows() {
    for (fen, moves, variation) in [
        ("7k/R7/5K2/8/8/8/8/8 w - - 0 1", "1. Rh7+", "1. Kg6 {[%eval #1]}"),
        ("8/8/8/8/8/5k2/r7/7K b - - 0 1", "1... Rh2+", "1... Kg3 {[%eval #-1]}"),
    ] {
        let text = annotated(&game(format!("[FEN \"{fen}\"]\n\n{moves} *"))).to_string().replace('\n', " ");
        assert!(text.contains(variation), "{text}");
    }
}

#[test]
fn all_that_a_game_had_stays_in_its_order_and_in_its_own_bytes() {
    let original = game(
        b"[White \"Ren\xe9\"]\n[Mine \"x\"]\n\n{Before.} 1. e4! {[%clk 0:01:00] caf\xe9} (1. d4 {Also.} d5 (1... f5)) \
          {After.} e5 2. Nf3 Qh4!? $18 (2... a6) 3. Nxh4 1-0",
    );
    let reviewed = annotated(&original);
    let mut elements = reviewed.elements();
    assert!(original.elements().all(|kept| elements.any(|element| element == kept)), "{reviewed}");
    assert!(original.tags().eq(reviewed.tags()) && original.moves().eq(reviewed.moves()));
    assert!(
        !reviewed.elements().any(|element| element == Element::Glyph(4)),
        "the game's own judgement stands"
    );

    let mut bytes = Vec::new();
    reviewed.write_to(&mut bytes).unwrap();
    assert_eq!(bytes.iter().filter(|&&byte| byte == 0xe9).count(), 2);
}

#[test]
fn a_second_review_adds_nothing() {
    let once = annotated(&game(LOST_QUEEN));
    assert_eq!(annotated(&game(once.to_string())).to_string(), once.to_string());
}

#[test]
fn the_review_of_another_game_annotates_only_the_moves_that_are_the_same() {
    let text = review(LOST_QUEEN).annotate(&game("1. e4 c5 *")).to_string();
    assert_eq!(text.matches("[%eval").count(), 1);
}
