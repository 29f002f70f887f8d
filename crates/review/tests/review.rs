//! Reviewing games.

use std::fs;

use tabia_board::{Color, PerSide};
use tabia_eval::Score;
use tabia_eval_machine::MachineEvaluator;
use tabia_formats::pgn::{Element, Game, Reader};
use tabia_review::{Mark, Review, Reviewer, accuracy};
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
    assert!(review.moves[9].terms.is_empty(), "{:?}", review.moves[9]);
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

#[test]
fn a_missed_mate_is_marked_however_large_the_lead() {
    let game = game("[FEN \"6k1/5ppp/8/8/8/8/PPP2PPP/1K1R3R w - - 0 1\"]\n\n1. a3 *");
    assert!(annotated(&game).to_string().replace('\n', " ").contains("Rd8# was better. This misses a mate."));
}

#[test]
fn marks_and_accuracy_follow_from_the_scores_and_reasons_fit_the_loss() {
    let opera = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 \
        10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0";
    let review = review(opera);
    let scores = Vec::from_iter(review.moves.iter().map(|mv| (mv.board.side_to_move(), mv.score)));
    assert_eq!(review.accuracy, accuracy(Score::new(15), &scores));
    assert!(review.moves.windows(2).all(|pair| pair[0].score == pair[1].best_score));
    assert!(review.moves.iter().any(|mv| !mv.terms.is_empty()));
    for mv in &review.moves {
        let [before, after] = [mv.best_score, mv.score].map(|score| score * mv.board.side_to_move().sign());
        assert_eq!(mv.mark, Mark::of(before, after), "{mv:?}");
        assert_ne!(mv.better_line.first(), Some(&mv.mv));
        let (loss, named) = (
            before.centipawns() - after.centipawns(),
            -mv.terms.iter().map(|term| term.centipawns).sum::<i32>(),
        );
        assert!(mv.terms.is_empty() || (loss / 2..=loss * 2).contains(&named), "{mv:?}");
    }
}

#[test]
fn mates_are_graded_by_how_decided_the_game_is_without_them() {
    for (lead, mark) in
        [(1000, Mark::Inaccuracy), (999, Mark::Mistake), (701, Mark::Mistake), (700, Mark::Blunder)]
    {
        assert_eq!(Mark::of(Score::mate_in(5), Score::new(lead)), Some(mark));
        assert_eq!(Mark::of(Score::new(-lead), Score::mated_in(5)), Some(mark));
    }
    assert_eq!(Mark::of(Score::mate_in(1), Score::mated_in(1)), Some(Mark::Blunder));
    assert_eq!(Mark::of(Score::mated_in(9), Score::mated_in(1)), None);
    assert_eq!(Mark::of(Score::mate_in(9), Score::tablebase_win_in(0)), None);
    assert_eq!(Mark::of(Score::tablebase_win_in(0), Score::DRAW), Some(Mark::Blunder));
}

/// Each move's glyph as a mark, and White's score after it, up to the first move that has no score.
fn judged_moves(game: &Game) -> Vec<(Option<Mark>, Score)> {
    let mut moves = Vec::new();
    for element in game.elements() {
        match (element, moves.last_mut()) {
            (Element::Move(_), _) => moves.push((None, None)),
            (Element::Glyph(6), Some(mv)) => mv.0 = Some(Mark::Inaccuracy),
            (Element::Glyph(2), Some(mv)) => mv.0 = Some(Mark::Mistake),
            (Element::Glyph(4), Some(mv)) => mv.0 = Some(Mark::Blunder),
            (Element::Comment(text), Some(mv)) => {
                let Some((operand, _)) = text.strip_prefix("[%eval ").and_then(|rest| rest.split_once(']'))
                else {
                    continue;
                };
                mv.1 = Some(match operand.strip_prefix('#') {
                    Some(moves) => Score::mate_in(2) * moves.parse::<i32>().unwrap().signum(),
                    None => Score::new((operand.parse::<f64>().unwrap() * 100.0).round() as i32),
                });
            }
            _ => {}
        }
    }
    moves.into_iter().map_while(|(mark, score)| Some((mark, score?))).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn the_scores_of_lichess_give_its_marks() {
    let file =
        fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/pgn/lichess_db_1000k.pgn"))
            .unwrap();
    let (mut moves, mut mates) = (Vec::new(), Vec::new());
    for game in Reader::new(&file[..]).flatten() {
        let mut before = Score::new(15);
        for ((theirs, after), board) in judged_moves(&game).into_iter().zip(game.positions()) {
            let ours = Mark::of(before * board.side_to_move().sign(), after * board.side_to_move().sign());
            moves.push(ours.is_some() == theirs.is_some());
            if (before.is_decisive() || after.is_decisive()) && ours.or(theirs).is_some() {
                mates.push(ours == theirs);
            }
            before = after;
        }
    }
    let tally =
        |agreements: Vec<bool>| (agreements.iter().filter(|&&agrees| agrees).count(), agreements.len());
    assert_eq!([moves, mates].map(tally), [(2214, 2216), (72, 73)]);
}
