//! Reviewing many games at once.

use tabia_eval_machine::MachineEvaluator;
use tabia_formats::pgn::{Game, Reader};
use tabia_lab::Monitor;
use tabia_lab::review::{Reviewer, review_all};
use tabia_search::{Limits, Searcher, StopHandle};

fn game(text: &str) -> Game {
    Reader::new(text.as_bytes()).next().unwrap().unwrap()
}

fn reviewer() -> Reviewer<MachineEvaluator> {
    Reviewer::new(Searcher::default(), Limits::new().nodes(3_000))
}

#[test]
fn a_stopped_search_gives_no_review() {
    let (handle, mut stopped, mut reviews) = (StopHandle::new(), reviewer(), 0);
    handle.stop();
    stopped.set_limits(Limits::new().nodes(3_000).stop_handle(handle));
    review_all(vec![stopped], [game("1. e4 e5 *")], &Monitor::default(), |_, _| reviews += 1).unwrap();
    assert_eq!(reviews, 0);
}

#[test]
fn threads_change_neither_the_reviews_nor_their_order() {
    let texts = ["1. e4 e5 2. Nf3 Qh4 3. Nxh4 *", "1. d4 *", "1. f3 e5 2. g4 Qh4# 0-1", "1. c4 c5 *"];
    let mut reviews = Vec::new();
    review_all(vec![reviewer(), reviewer()], texts.map(game), &Monitor::new(), |_, review| {
        reviews.push(review)
    })
    .unwrap();
    assert_eq!(reviews, texts.map(|text| reviewer().review(&game(text)).unwrap()));
}

#[test]
fn games_without_end_are_streamed_until_the_monitor_is_stopped() {
    let (monitor, mut count) = (Monitor::new(), 0);
    review_all(vec![reviewer()], std::iter::repeat(game("1. d4 d5 *")), &monitor, |_, review| {
        assert_eq!(review.moves.len(), 2);
        count += 1;
        if count == 3 {
            monitor.stop();
        }
    })
    .unwrap();
    assert_eq!(count, 3);
}
