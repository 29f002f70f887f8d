//! The server: an engine, its options, and the loop that runs commands.

mod evaluate;
mod think;
mod tunables;

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::io::{self, Read, Write};
use std::sync::{Arc, mpsc};
use std::{env, mem, thread};

use tabia_board::{Board, Game};
use tabia_engine::{Limits, Report};
use tabia_eval::Score;

use crate::command::{Command, HELP, Job, JobKind};
use crate::info::WdlModel;
use crate::link::{Lent, Link};
use crate::position::Position;
use crate::settings::{Settings, TUNABLES_FILE};
use crate::text::{plain, quoted};
use crate::{Engine, EngineOption, Refusal, Reporter, bench, genfens};
use think::guarded;

/// Why a server's run failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The input could not be read.
    #[error("cannot read commands: {0}")]
    Input(#[source] io::Error),
    /// The output could not be written, as when the client has gone.
    #[error("cannot write replies: {0}")]
    Output(#[source] io::Error),
    /// A command that was given as an argument failed, for this reason.
    #[error("{0}")]
    Command(String),
}

/// Runs the UCI protocol for an [`Engine`].
///
/// The server adds these options to the engine's own: `MultiPV`, `Ponder`, `Move Overhead` and `UCI_Chess960`;
/// `OwnBook` and `BookFile`, with the feature `formats`; `UCI_LimitStrength`, `UCI_Elo`, `Skill Level` and
/// `Skill Seed`, which choose a [`Skill`](tabia_engine::Skill); and `TunablesFile`, if the engine has tunables.
///
/// The engine stays on the caller's thread. Commands that come during a search take effect after it,
/// but `isready` is answered at once, and `stop` ends every search that was asked for before it.
pub struct Server<E> {
    name: String,
    author: String,
    engine: E,
    engine_options: Vec<EngineOption<E>>,
    settings: Settings,
    server_options: Vec<EngineOption<Settings>>,
    lists_hidden_options: bool,
    wdl_model: Option<Box<WdlModel>>,
    search: Option<Box<Search<E>>>,
    evaluate: Option<Box<Evaluate<E>>>,
    position: Position,
    random: fastrand::Rng,
    /// The tunables whose present value is from `TunablesFile`, in lower case.
    tunables_from_file: HashSet<String>,
    first_fault: Option<String>,
    /// Whether the engine has begun a game or a search yet.
    has_begun: bool,
}

type Evaluate<E> = dyn FnMut(&mut E, &Board) -> Score + Send;
type Search<E> = dyn FnMut(&mut E, &Game, &Limits, &mut Reporter<'_>) -> Report + Send;

impl<E: Engine> Server<E> {
    /// A server that gives this name and author in reply to `uci`.
    pub fn new(name: &str, author: &str, engine: E) -> Self {
        Self {
            name: plain(name),
            author: plain(author),
            engine_options: engine.options(),
            engine,
            settings: Settings::new(),
            server_options: Settings::options(),
            lists_hidden_options: option_env!("TABIA_LIST_HIDDEN_OPTIONS").is_some_and(|value| value == "1"),
            wdl_model: None,
            search: None,
            evaluate: None,
            position: Position::start(),
            random: fastrand::Rng::new(),
            tunables_from_file: HashSet::new(),
            first_fault: None,
            has_begun: false,
        }
    }

    /// Adds an option, in place of any with the same name.
    #[must_use]
    pub fn option(mut self, option: EngineOption<E>) -> Self {
        self.engine_options.retain(|other| !other.is_called(option.name()));
        self.engine_options.push(option);
        self
    }

    /// Takes an option away, such as `MultiPV` from an engine that finds only one line.
    #[must_use]
    pub fn without_option(mut self, name: &str) -> Self {
        self.engine_options.retain(|option| !option.is_called(name));
        self.server_options.retain(|option| !option.is_called(name));
        self
    }

    /// Lists [hidden](EngineOption::hidden) options too, for clients that set only what is listed. Building
    /// with `TABIA_LIST_HIDDEN_OPTIONS=1` in the environment does the same.
    #[must_use]
    pub fn list_hidden_options(mut self) -> Self {
        self.lists_hidden_options = true;
        self
    }

    /// Adds the option `UCI_ShowWDL`. The model gives the mover's chances to win, draw and lose, in
    /// thousandths, from a score and the root position. It is not asked about proven results.
    #[must_use]
    pub fn wdl_model(mut self, model: impl Fn(Score, &Board) -> [u32; 3] + Send + 'static) -> Self {
        if self.wdl_model.replace(Box::new(model)).is_none() {
            self.server_options.push(Settings::wdl_option());
        }
        self
    }

    /// Answers `go` through this function, which should call [`Engine::search`]. It can change the limits first, or
    /// send a remark afterwards. `bench` and `genfens` still call the engine directly.
    #[must_use]
    pub fn search_through(
        self,
        search: impl FnMut(&mut E, &Game, &Limits, &mut Reporter<'_>) -> Report + Send + 'static,
    ) -> Self {
        Self { search: Some(Box::new(search)), ..self }
    }

    /// Returns the engine, with the options and the tunables' values that have been set on it.
    pub fn into_engine(self) -> E {
        self.engine
    }

    /// Does everything that an engine's `main` needs: it [runs the process's arguments](Self::run_arguments) if there
    /// are any, and otherwise [serves](Self::run) standard input and output. A broken pipe on the output ends it
    /// without an error.
    ///
    /// # Errors
    /// As for `run_arguments` and `run`.
    pub fn run_process(&mut self) -> Result<(), RunError> {
        let arguments: Vec<_> =
            env::args_os().skip(1).map(|text| text.to_string_lossy().into_owned()).collect();
        let result = if arguments.is_empty() {
            self.run(io::stdin(), io::stdout())
        } else {
            self.run_arguments(arguments, io::stdout())
        };
        match result {
            Err(RunError::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result.map(drop),
        }
    }

    /// Serves a client until `quit` or the end of the input, and gives the output back. At the end of the input,
    /// searches that have a limit finish first. Bad commands are answered with an `info string`, and do not make this
    /// fail.
    ///
    /// # Errors
    /// If the input or the output fails. After the output fails, the thread that reads the input stays alive until it
    /// reads its next line.
    pub fn run<W: Write + Send + 'static>(
        &mut self,
        input: impl Read + Send + 'static,
        output: W,
    ) -> Result<W, RunError> {
        let link = Arc::new(Link::new(Lent(Some(output))));
        let (listener, (verdict, heard)) = (Arc::clone(&link), mpsc::channel());
        let listen = move || {
            let _ = verdict.send(listener.listen(input));
            listener.inbox.close();
        };
        thread::Builder::new().name("uci input".to_owned()).spawn(listen).map_err(RunError::Input)?;
        let output = self.serve(&link)?;
        heard.try_recv().unwrap_or(Ok(())).map_err(RunError::Input)?;
        Ok(output)
    }

    /// Runs commands such as `["bench"]` or `["position startpos", "go depth 9", "quit"]`, each to its end.
    /// An argument that does not begin with a command continues the one before it.
    ///
    /// # Errors
    /// If the output fails, or if a command fails. The error is then that of the first command that failed.
    pub fn run_arguments<W: Write + 'static>(
        &mut self,
        arguments: impl IntoIterator<Item: AsRef<str>>,
        output: W,
    ) -> Result<W, RunError> {
        let mut lines: Vec<String> = Vec::new();
        for argument in arguments {
            match lines.last_mut() {
                Some(line) if !Command::begins(argument.as_ref()) => line.extend([" ", argument.as_ref()]),
                _ => lines.push(argument.as_ref().to_owned()),
            }
        }
        let link = Link::new(Lent(Some(output)));
        let commands = lines.iter().map(|line| Command::parse(line));
        let mut commands = commands.take_while(|command| !matches!(command, Command::Quit)).peekable();
        while let Some(command) = commands.next() {
            link.inbox.post(match command {
                Command::Job(job) => Command::Job(Job { handle: None, ..job }),
                // OpenBench reads a trailing newline as one more, empty line, and rejects it.
                Command::Spsa { .. } => Command::Spsa { ends_line: commands.peek().is_some() },
                command => command,
            });
        }
        link.inbox.close();
        self.first_fault = None;
        let output = self.serve(&link)?;
        self.first_fault.take().map_or(Ok(output), |fault| Err(RunError::Command(fault)))
    }

    fn serve<W: Write + 'static>(&mut self, link: &Link<Lent<W>>) -> Result<W, RunError> {
        while let Some(command) = link.inbox.take() {
            if let Err(fault) = self.execute(command, link) {
                self.refuse(fault, link);
            }
        }
        let output = link.output().0.take().expect("a link is served once");
        link.failure().take().map_or(Ok(output), |error| Err(RunError::Output(error)))
    }

    fn execute(&mut self, command: Command, link: &Link) -> Result<(), Refusal> {
        let is_first = matches!(command, Command::IsReady | Command::NewGame | Command::Go(_))
            && !mem::replace(&mut self.has_begun, true);
        match command {
            // Some clients never send `ucinewgame`. Clearing the table now means that its page faults do not cost time
            // in the first search.
            Command::IsReady if is_first => {
                let begun = guarded(|| self.engine.new_game());
                link.say("readyok");
                begun?;
            }
            Command::Uci { all_options } => self.introduce(all_options || self.lists_hidden_options, link),
            Command::IsReady => link.say("readyok"),
            Command::SetOption { name, value } => guarded(|| self.set_option(&name, &value, link))??,
            Command::NewGame => guarded(|| self.engine.new_game())?,
            Command::Position(Some(text)) => self.position.set(text, self.settings.notation, link)?,
            Command::Position(None) => self.position.forget(),
            Command::Go(go) => self.go(&go, link),
            Command::Job(job) => self.run_job(job, link)?,
            Command::Spsa { ends_line } => match self.spsa_lines() {
                lines if ends_line && !lines.is_empty() => link.say(lines),
                lines => link.send(&lines),
            },
            Command::Tunables => {
                self.engine_options
                    .iter()
                    .filter_map(EngineOption::tunable_line)
                    .for_each(|line| link.say(line));
            }
            Command::Evaluate => link.say(guarded(|| self.evaluation())??),
            Command::Show => {
                let board = self.position.game()?.board();
                link.say(format_args!("{}\nFen: {board}", board.diagram()));
            }
            Command::Help => link.say(format_args!("{HELP}")),
            Command::Fault(fault) => return Err(fault.into()),
            Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => {}
        }
        Ok(())
    }

    fn run_job(&mut self, Job { kind, arguments, handle }: Job, link: &Link) -> Result<(), Refusal> {
        let stop = handle.clone().unwrap_or_default();
        link.begin(&stop);
        let result = guarded(|| match kind {
            JobKind::Bench => bench::bench(&mut self.engine, &arguments, &stop, link),
            JobKind::GenFens => genfens::genfens(&mut self.engine, &arguments, &stop, link),
        });
        link.inbox.finish(handle.as_ref(), || false);
        result?
    }

    pub(crate) fn refuse(&mut self, fault: impl Display, link: &Link) {
        link.complain(&fault);
        self.first_fault.get_or_insert_with(|| fault.to_string());
    }

    fn introduce(&self, with_hidden: bool, link: &Link) {
        let is_replaced = |name| self.engine_options.iter().any(|option| option.is_called(name));
        let engine_options = |hidden| {
            let chosen = self.engine_options.iter().filter(move |option| option.is_hidden() == hidden);
            chosen.map(ToString::to_string)
        };
        let has_tunables = self.engine_options.iter().any(|option| option.tunable_range().is_some());
        let applies = |name| !is_replaced(name) && (has_tunables || name != TUNABLES_FILE);
        let server_options = self.server_options.iter().filter(|option| applies(option.name()));
        let mut lines = vec![format!("id name {}", self.name), format!("id author {}", self.author)];
        lines.extend(engine_options(false).chain(server_options.map(ToString::to_string)));
        lines.extend(engine_options(true).filter(|_| with_hidden));
        link.say(lines.join("\n") + "\nuciok");
    }

    fn set_option(&mut self, name: &str, value: &str, link: &Link) -> Result<(), Refusal> {
        let remark = if let Some(option) =
            self.engine_options.iter_mut().find(|option| option.is_called(name))
        {
            option.set(&mut self.engine, value)?
        } else if let Some(option) = self.server_options.iter_mut().find(|option| option.is_called(name)) {
            option.set(&mut self.settings, value)?
        } else {
            return Err(format!("there is no option {}", quoted(name)).into());
        };
        remark.iter().flat_map(|remark| remark.lines()).for_each(|line| link.remark(line));
        self.tunables_from_file.remove(&name.to_ascii_lowercase());
        self.settings.new_tunables.take().map_or(Ok(()), |values| self.follow_tunables_file(values))
    }
}

impl<E> fmt::Debug for Server<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Server").field("name", &self.name).finish_non_exhaustive()
    }
}
