//! One game, from its opening to its record.

use std::time::{Duration, Instant};

use chrono::{Datelike, Local, NaiveDate};
use tabia_board::{Color, Ending, Game, Outcome, PerSide};
use tabia_formats::pgn;

use super::clocks::Clocks;
use super::{Adjudication, Choice, Fault, GameSetup, Pace, Seat, Turn};
use crate::Monitor;

/// The rules of every game in a match.
#[derive(Clone, Debug)]
pub(super) struct Referee {
    /// The limit for a player that has none of its own.
    pub(super) pace: Pace,
    pub(super) chess960: bool,
    pub(super) adjudication: Option<Adjudication>,
    /// How far a player may overstep its clock.
    pub(super) time_margin: Duration,
    /// How long a move may take when there is no clock.
    pub(super) move_timeout: Duration,
}

/// A game that has been played.
pub(super) struct Played {
    pub(super) game: Game,
    date: NaiveDate,
    paces: PerSide<Pace>,
    /// Each move after the opening, with the time that it took.
    choices: Vec<(Choice, Duration)>,
    pub(super) fault: Option<(Color, Fault)>,
}

impl Referee {
    /// Plays on from `opening` to the end, or until the monitor is stopped.
    pub(super) fn play(
        &self,
        mut seats: PerSide<&mut Seat<'_>>,
        opening: &Game,
        monitor: &Monitor,
    ) -> Played {
        let (date, paces) =
            (Local::now().date_naive(), PerSide::from_fn(|side| seats[side].pace.unwrap_or(self.pace)));
        let mut played = Played { game: opening.clone(), date, paces, choices: Vec::new(), fault: None };
        let ready = Color::ALL.into_iter().try_for_each(|side| {
            seats[side].player.new_game(&GameSetup { chess960: self.chess960 }).map_err(|fault| (side, fault))
        });
        played.fault = ready.and_then(|()| self.play_moves(&mut seats, &mut played, monitor)).err();
        match played.fault {
            Some((side, Fault::Timeout(_))) if paces[side].is_timed() => played.game.time_out(side),
            Some((side, _)) => played.game.declare(Outcome::win(!side, Ending::Forfeit)),
            None => {}
        }
        played
    }

    fn play_moves(
        &self,
        seats: &mut PerSide<&mut Seat<'_>>,
        Played { game, paces, choices, .. }: &mut Played,
        monitor: &Monitor,
    ) -> Result<(), (Color, Fault)> {
        let (mut clocks, mut scores) = (Clocks::new(*paces), Vec::new());
        while game.outcome().is_none() && !monitor.is_stopped() {
            if let Some(verdict) = self.adjudication.and_then(|adjudication| adjudication.judge(&scores)) {
                game.declare(verdict);
                break;
            }
            let side = game.board().side_to_move();
            let allowance = clocks.allowance(side);
            let patience = allowance.map_or(self.move_timeout, |time| time.saturating_add(self.time_margin));
            let start = Instant::now();
            let turn = Turn { game, clocks, patience, monitor };
            let choice = seats[side].player.choose(&turn).map_err(|fault| (side, fault))?;
            let spent = start.elapsed();
            if allowance.is_some() && spent > patience {
                return Err((side, Fault::Timeout(patience)));
            }
            game.play(choice.mv).map_err(|_| (side, Fault::IllegalMove(choice.mv.to_string())))?;
            clocks.press(side, spent);
            scores.push(choice.score.map(|score| Adjudication::for_white(side, score)));
            choices.push((choice, spent));
        }
        Ok(())
    }

    /// The game as PGN, with the usual `{score/depth time}` after each move that a player chose.
    pub(super) fn record(&self, played: &Played, names: PerSide<&str>, round: &str) -> pgn::Game {
        let mut record = pgn::Game::new(*played.game.start());
        for (tag, value) in [("Round", round), ("White", names[Color::White]), ("Black", names[Color::Black])]
        {
            record.set_tag(tag, value);
        }
        let date = played.date;
        record.set_tag("Date", format!("{:04}.{:02}.{:02}", date.year(), date.month(), date.day()));
        if self.chess960 {
            record.set_tag("Variant", "Chess960");
        }
        let [white, black] =
            played.paces.0.map(|pace| if pace.is_timed() { pace.to_string() } else { "-".into() });
        if white == black {
            record.set_tag("TimeControl", white);
        } else {
            record.set_tag("WhiteTimeControl", white);
            record.set_tag("BlackTimeControl", black);
        }
        let opening_plies = played.game.moves().len() - played.choices.len();
        for (ply, &mv) in played.game.moves().iter().enumerate() {
            record.play(mv).expect("the moves come from a game");
            record.comment(
                ply.checked_sub(opening_plies).map_or("book".into(), |ply| remark(&played.choices[ply])),
            );
        }
        if let Some(outcome) = played.game.outcome() {
            record.set_result(outcome);
            record.set_tag(
                "Termination",
                termination(outcome.ending, played.fault.as_ref().map(|(_, fault)| fault)),
            );
            record.comment(match &played.fault {
                Some((side, fault)) => format!("{outcome}: {side} {fault}"),
                None => outcome.to_string(),
            });
        }
        record
    }
}

fn remark((choice, spent): &(Choice, Duration)) -> String {
    let time = format!("{:.3}s", spent.as_secs_f64());
    let Some(score) = choice.score else { return time };
    let score = match score.mate_plies() {
        Some(plies) => format!("{}M{plies}", if score.is_win() { '+' } else { '-' }),
        None => score.to_string(),
    };
    format!("{score}/{} {time}", choice.depth.unwrap_or(0))
}

/// The PGN standard's word for an ending.
fn termination(ending: Ending, fault: Option<&Fault>) -> &'static str {
    match (ending, fault) {
        (Ending::Timeout, _) => "time forfeit",
        (Ending::Adjudication, _) => "adjudication",
        (_, Some(Fault::IllegalMove(_))) => "rules infraction",
        (_, Some(_)) => "abandoned",
        (_, None) => "normal",
    }
}
