//! The options that the server itself keeps, whatever the engine.

use std::time::Duration;

use tabia_board::{CastlingNotation, Game, Move};
use tabia_engine::{Clock, Skill, TunableValues};

#[cfg(feature = "formats")]
use crate::book::OwnBook;
use crate::{EngineOption, Refusal};

pub(crate) const TUNABLES_FILE: &str = "TunablesFile";
const USUAL_ELO: u32 = 1500;

#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) multi_pv: usize,
    pub(crate) overhead: Duration,
    pub(crate) notation: CastlingNotation,
    #[cfg(feature = "formats")]
    book: OwnBook,
    pub(crate) show_wdl: bool,
    limits_strength: bool,
    elo: u32,
    skill_level: u32,
    /// Zero means no fixed seed: the server then picks a random one for each move.
    skill_seed: u64,
    /// The values that `TunablesFile` has just loaded, for the server to pass to the engine. It is `Some(None)` if the
    /// option was cleared.
    pub(crate) new_tunables: Option<Option<TunableValues>>,
}

impl Settings {
    pub(crate) fn new() -> Self {
        Self {
            multi_pv: 1,
            overhead: Clock::DEFAULT_OVERHEAD,
            notation: CastlingNotation::Standard,
            #[cfg(feature = "formats")]
            book: OwnBook::default(),
            show_wdl: false,
            limits_strength: false,
            elo: USUAL_ELO,
            skill_level: Skill::MAX_LEVEL,
            skill_seed: 0,
            new_tunables: None,
        }
    }

    pub(crate) fn options() -> Vec<EngineOption<Self>> {
        let overhead = Clock::DEFAULT_OVERHEAD.as_millis() as i32;
        let mut options = vec![
            EngineOption::spin("MultiPV", 1, 1..=512, store(|this, lines| this.multi_pv = lines as usize)),
            // It only tells the client that `go ponder` is understood.
            EngineOption::check("Ponder", false, |_, _| Ok(())),
            EngineOption::spin(
                "Move Overhead",
                overhead,
                0..=10_000,
                store(|this, millis| this.overhead = Duration::from_millis(millis as u64)),
            ),
            EngineOption::check(
                "UCI_Chess960",
                false,
                store(|this, on| {
                    this.notation = if on { CastlingNotation::Chess960 } else { CastlingNotation::Standard }
                }),
            ),
        ];
        #[cfg(feature = "formats")]
        options.extend(OwnBook::options().map(|option| option.within(|this: &mut Self| &mut this.book)));
        options.extend([
            EngineOption::check("UCI_LimitStrength", false, store(|this, on| this.limits_strength = on)),
            EngineOption::spin(
                "UCI_Elo",
                USUAL_ELO as i32,
                Skill::MIN_ELO as i32..=Skill::MAX_ELO as i32,
                store(|this, elo| this.elo = elo as u32),
            ),
            EngineOption::spin(
                "Skill Level",
                Skill::MAX_LEVEL as i32,
                0..=Skill::MAX_LEVEL as i32,
                store(|this, level| this.skill_level = level as u32),
            ),
            EngineOption::spin(
                "Skill Seed",
                0,
                0..=i32::MAX,
                store(|this, seed| this.skill_seed = seed as u64),
            ),
            EngineOption::path(TUNABLES_FILE, |this: &mut Self, path| {
                this.new_tunables = Some(path.map(TunableValues::load).transpose()?);
                Ok(None)
            }),
        ]);
        options
    }

    #[cfg(feature = "formats")]
    pub(crate) fn book_move(&self, game: &Game, random: &mut fastrand::Rng) -> Option<Move> {
        self.book.choose(game, random)
    }

    #[cfg(not(feature = "formats"))]
    pub(crate) fn book_move(&self, _: &Game, _: &mut fastrand::Rng) -> Option<Move> {
        None
    }

    pub(crate) fn skill(&self, random: &mut fastrand::Rng) -> Skill {
        let skill = if self.limits_strength { Skill::elo(self.elo) } else { Skill::level(self.skill_level) };
        skill.seed(if self.skill_seed == 0 { random.u64(..) } else { self.skill_seed })
    }

    pub(crate) fn wdl_option() -> EngineOption<Self> {
        EngineOption::check("UCI_ShowWDL", false, store(|this, on| this.show_wdl = on))
    }
}

/// A setter that cannot fail.
fn store<T>(set: fn(&mut Settings, T)) -> impl FnMut(&mut Settings, T) -> Result<(), Refusal> + Send {
    move |settings, value| {
        set(settings, value);
        Ok(())
    }
}
