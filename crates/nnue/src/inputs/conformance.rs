//! A check that inputs keep their contract, over seeded random games.

use fastrand::Rng;
use tabia_board::{Board, Color, MoveKind};

use super::contract::{Changes, Inputs, MAX_FEATURES};
use crate::position::Position;

const GAMES: usize = 24;
const PLIES: usize = 160;

/// How an implementation of [`Inputs`] breaks the trait's contract, and in which position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the inputs \"{name}\" {fault}")]
pub struct InputsError {
    name: String,
    fault: String,
}

/// Checks inputs in some 4,000 positions, with castling, en passant, promotions and null moves: that each feature is
/// below the count, that the colours are treated alike, and that the [changes](Inputs::changes) lead from one
/// position's active features to another's. The trainer runs this check before it starts.
///
/// # Errors
/// At the first fault.
pub fn check_inputs(inputs: &dyn Inputs) -> Result<(), InputsError> {
    play(inputs).map_err(|fault| InputsError { name: inputs.name().to_owned(), fault })
}

fn play(inputs: &dyn Inputs) -> Result<(), String> {
    if !(1..=MAX_FEATURES).contains(&inputs.count()) {
        return Err(format!("must have from 1 to {MAX_FEATURES} features, and have {}", inputs.count()));
    }
    let mut random = Rng::with_seed(1);
    for game in 0..GAMES {
        let shuffled = Board::double_chess960(random.u16(..960), random.u16(..960)).ok();
        let mut line = vec![shuffled.filter(|_| game % 2 == 1).unwrap_or_default()];
        while let Some(board) = next(&line[line.len() - 1], &mut random).filter(|_| line.len() < PLIES) {
            for side in Color::ALL {
                check_position(inputs, &board, side)?;
                for before in [line[line.len() - 1], line[random.usize(..line.len())]] {
                    check_changes(inputs, &before, &board, side)?;
                }
            }
            line.push(board);
        }
    }
    Ok(())
}

/// Rare kinds of move are preferred.
fn next(board: &Board, random: &mut Rng) -> Option<Board> {
    let moves = board.legal_moves();
    let rare = moves.iter().find(|mv| mv.kind() == MoveKind::EnPassant || mv.castling_wing().is_some());
    let chosen = rare.filter(|_| random.bool()).or_else(|| random.choice(&moves[..]));
    board.play_null().filter(|_| random.u8(..16) == 0).or(chosen.map(|&mv| board.play_unchecked(mv)))
}

fn active(inputs: &dyn Inputs, board: &Board, side: Color) -> Vec<usize> {
    let mut features = Vec::new();
    inputs.active(&Position::from(board), side, &mut features);
    features.sort_unstable();
    features
}

fn check_position(inputs: &dyn Inputs, board: &Board, side: Color) -> Result<(), String> {
    let (features, count) = (active(inputs, board, side), inputs.count());
    if let Some(last) = features.last().filter(|&&last| last >= count) {
        return Err(format!("give {side:?} the feature {last}, which is not below {count}, in {board}"));
    }
    if active(inputs, &board.mirrored(), !side) != features {
        return Err(format!(
            "favour a colour: {side:?} sees otherwise with the colours exchanged, in {board}"
        ));
    }
    Ok(())
}

fn check_changes(inputs: &dyn Inputs, before: &Board, after: &Board, side: Color) -> Result<(), String> {
    let (mut alone, mut both) = (Changes::default(), <[Changes; 2]>::default());
    if inputs.changes(&before.into(), &after.into(), side, &mut alone) {
        check_lists(inputs, [before, after], side, alone)?;
    }
    if inputs.changes_of_both(&before.into(), &after.into(), &mut both)[side.index()] {
        check_lists(inputs, [before, after], side, std::mem::take(&mut both[side.index()]))?;
    }
    Ok(())
}

fn check_lists(
    inputs: &dyn Inputs,
    [before, after]: [&Board; 2],
    side: Color,
    changes: Changes,
) -> Result<(), String> {
    // What was there or came on must be what is there or went off.
    let mut gained = [active(inputs, before, side), changes.added].concat();
    let mut kept = [active(inputs, after, side), changes.removed].concat();
    gained.sort_unstable();
    kept.sort_unstable();
    let times = |features: &[usize], feature| features.iter().filter(|&&other| other == feature).count();
    let is_wrong =
        |&&feature: &&usize| feature >= inputs.count() || times(&gained, feature) != times(&kept, feature);
    if gained == kept && gained.last().is_none_or(|&last| last < inputs.count()) {
        return Ok(());
    }
    let feature = gained.iter().chain(&kept).find(is_wrong).copied().unwrap_or_default();
    Err(format!("give {side:?} a wrong change of the feature {feature}, from {before} to {after}"))
}
