//! Extracts training data from a PGN game: its positions, the scores in its comments, and its result unless the game
//! was forfeited.

use tabia_board::{Board, Color, Move};
use tabia_formats::pgn::{Element, Game, GameResult};

use super::sample::{centipawns, is_quiet};

/// Phrases that match runners and servers write, in a tag or after the last move, when a game was not decided on the
/// board.
const FORFEITS: [&str; 16] = [
    "forfeit",
    "on time",
    "out of time",
    "timeout",
    "time out",
    "time-out",
    "abandon",
    "infraction",
    "illegal move",
    "disconnect",
    "stalls",
    "stalled",
    "crashed",
    "unterminated",
    "by default",
    "flag fell",
];

/// A score that a comment gives.
#[derive(Clone, Copy)]
pub(super) enum Evaluation {
    /// From the view of the side to move.
    Centipawns(i16),
    Mate,
}

/// A position of the main line, with what the comments say of it.
pub(super) struct Turn {
    pub(super) board: Board,
    mv: Move,
    pub(super) evaluation: Option<Evaluation>,
    pub(super) is_book: bool,
}

impl Turn {
    /// Whether the position is quiet, judged by the move that was played.
    pub(super) fn is_quiet(&self) -> bool {
        is_quiet(&self.board, self.mv)
    }
}

/// Each position in which a move of the main line was played, up to a null move.
///
/// An engine's comment describes the search that chose the preceding move, so it scores the position before that move.
/// `[%eval]` scores the position after the move.
pub(super) fn turns(game: &Game) -> Vec<Turn> {
    let (mut turns, mut board, mut evaluation) = (Vec::<Turn>::new(), *game.start(), None);
    for element in main_line(game) {
        match element {
            Element::Move(mv) => {
                turns.push(Turn { board, mv, evaluation: evaluation.take(), is_book: false });
                board = board.play_unchecked(mv);
            }
            Element::Comment(text) => {
                evaluation = eval_command(&text, board.side_to_move()).or(evaluation);
                if let Some(turn) = turns.last_mut() {
                    turn.evaluation = engine_score(&text, turn.board.side_to_move()).or(turn.evaluation);
                    turn.is_book |= says_book(&text);
                }
            }
            Element::NullMove => break,
            _ => {}
        }
    }
    turns
}

fn main_line(game: &Game) -> impl Iterator<Item = Element<'_>> {
    let mut depth = 0;
    game.elements().filter(move |element| {
        depth +=
            i32::from(*element == Element::StartVariation) - i32::from(*element == Element::EndVariation);
        depth == 0
    })
}

/// Who won, if anyone; `None` if the game has no result.
pub(super) fn winner(game: &Game) -> Option<Option<Color>> {
    match game.result() {
        GameResult::WhiteWins => Some(Some(Color::White)),
        GameResult::BlackWins => Some(Some(Color::Black)),
        GameResult::Draw => Some(None),
        GameResult::Unknown => None,
    }
}

/// Whether the game was ended by a clock or a fault, so that its result says nothing of its positions.
pub(super) fn is_forfeit(game: &Game) -> bool {
    let tells = |text: &str| {
        let text = text.to_ascii_lowercase();
        FORFEITS.iter().any(|words| text.contains(words))
    };
    let is_reason =
        |text: &str| ["time", "death", "emergency"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let termination = game.tag("Termination");
    let is_tagged = [&termination, &game.tag("TerminationDetails")]
        .into_iter()
        .flatten()
        .any(|text| tells(text) || is_reason(text));
    let is_commented = || {
        let last_comments = main_line(game).fold(Vec::new(), |mut comments, element| {
            match element {
                Element::Comment(text) => comments.push(text),
                Element::Move(_) => comments.clear(),
                _ => {}
            }
            comments
        });
        last_comments.iter().any(|text| tells(text))
    };
    let is_normal = termination.is_some_and(|text| text.eq_ignore_ascii_case("normal"));
    (is_tagged || (!is_normal && is_commented())) && !game.end().is_checkmate()
}

/// `{book}`, `{Book move}` or `{book, mb=+0+0+0+0+0}`, but not `{Book was 5. d4}`.
fn says_book(comment: &str) -> bool {
    let Some((word, rest)) = comment.split_at_checked(4) else { return false };
    let is_prose =
        || rest.trim_start().starts_with(char::is_alphabetic) && !rest.eq_ignore_ascii_case(" move");
    word.eq_ignore_ascii_case("book") && !is_prose()
}

/// White's score in `[%eval 0.31]`, `[%eval #-3]` or `[%eval 0.31,20]`. ChessBase's `[%eval 31,20]` is in centipawns.
fn eval_command(comment: &str, mover: Color) -> Option<Evaluation> {
    let mut commands = comment.split('[').skip(1);
    let operands = commands.find_map(|command| command.strip_prefix("%eval "))?.split(']').next()?;
    let (score, has_depth) = operands.split_once(',').map_or((operands, false), |(score, _)| (score, true));
    let unit = if has_depth && !score.contains('.') { 1.0 } else { 100.0 };
    parse_score(score.trim(), unit * f64::from(mover.sign()))
}

/// The mover's score in `{+0.31/12 0.5s}`, `{(Nf3) -M5/20}` or `{+0.31 12/20 500}`, or White's in `{d=12, wv=0.31}`.
fn engine_score(comment: &str, mover: Color) -> Option<Evaluation> {
    let mut rest = comment;
    // An expected move, or a command such as the clock, may come first.
    while rest.starts_with(['(', '[']) {
        rest = rest.split_once(if rest.starts_with('(') { ')' } else { ']' })?.1.trim_start();
    }
    let mut words = rest.split(' ');
    let first = words.next()?;
    if first.contains('=') {
        let score = rest.split([',', ' ']).find_map(|field| field.strip_prefix("wv="))?;
        return parse_score(score, 100.0 * f64::from(mover.sign()));
    }
    let (score, depth) = first.split_once('/').or_else(|| Some((first, words.next()?.split_once('/')?.0)))?;
    // `{1/2}` and `{10/12 games}` are prose.
    let is_score = score.contains(['.', 'M', '#']) && depth.starts_with(|first: char| first.is_ascii_digit());
    parse_score(Some(score).filter(|_| is_score)?, 100.0)
}

fn parse_score(text: &str, centipawns_per_unit: f64) -> Option<Evaluation> {
    if let Some(distance) = text.trim_start_matches(['+', '-']).strip_prefix(['#', 'M']) {
        return distance.parse::<i32>().ok().map(|_| Evaluation::Mate);
    }
    let score = text.parse::<f64>().ok().filter(|score| score.is_finite())? * centipawns_per_unit;
    Some(centipawns(score.round() as i64).map_or(Evaluation::Mate, Evaluation::Centipawns))
}
