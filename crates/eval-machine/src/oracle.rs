//! The oracle, which programs the machine before each search.

use std::fmt;
use std::sync::Arc;

use tabia_board::Board;

use crate::{AnalyzeKing, AnalyzePawns, AnalyzePosn, AnalyzeRace, MaterialBalance};
use crate::{EvalMachine, Name, Part, Recognizer, RootWeights, Weight, Weights, WeightsError};

macro_rules! amendments {
    ($($(#[$doc:meta])* $method:ident($bound:ident) = |$machine:ident, $part:ident| $install:expr;)*) => {$(
        $(#[$doc])*
        #[must_use]
        fn $method<P: $bound + Clone>(self, part: P) -> Amended<Self, P>
        where
            Self: Sized,
        {
            Amended::new(self, part, Arc::new(|_, $machine, $part| $install))
        }
    )*};
}

/// Analyses the root of a search, and programs the machine for it.
///
/// What is true at the root may be false deep in the tree, so an oracle should rely on features that change slowly.
/// When the machine changes, the search loses the entries in its transposition table, unless both machines belong to
/// one [family](EvalMachine::join_family).
///
/// The [`Weight`]s that it lists as a [`Part`] can be tuned, wherever in the machine they end up.
pub trait Oracle: Part {
    /// The machine for a search from `root`.
    fn program(&self, root: &Board) -> EvalMachine;

    amendments! {
        /// This oracle, with another plug-in for material.
        with_material(MaterialBalance) = |machine, part| machine.material_balance = part;
        /// This oracle, with another plug-in for the pawn structure.
        with_pawns(AnalyzePawns) = |machine, part| machine.analyze_pawns = part;
        /// This oracle, with another plug-in for the king.
        with_king(AnalyzeKing) = |machine, part| machine.analyze_king = part;
        /// This oracle, with another plug-in for pawn races.
        with_race(AnalyzeRace) = |machine, part| machine.analyze_race = part;
        /// This oracle, with another positional plug-in.
        with_posn(AnalyzePosn) = |machine, part| machine.analyze_posn = part;
        /// This oracle, with a positional plug-in added to the one that it chooses.
        plus_posn(AnalyzePosn) = |machine, part| machine.extra_posn.push(part);
        /// This oracle, with an extra recogniser that is tried before its own.
        plus_recognizer(Recognizer) = |machine, part| machine.recognizers.insert(0, part);
    }

    /// This oracle, with each of its machines changed by a function of the root. Its weights keep their
    /// names, so its weights files still load. To install a plug-in whose weights can be tuned and loaded too,
    /// use [`adjusted_with`](Self::adjusted_with).
    #[must_use]
    fn adjusted<F>(self, adjust: F) -> Adjusted<Self, F>
    where
        Self: Sized,
        F: Fn(&Board, &mut EvalMachine) + Send + Sync + 'static,
    {
        Adjusted { oracle: self, adjust }
    }

    /// This oracle, with each of its machines changed by a function, as in [`adjusted`](Self::adjusted). The function
    /// is also given `part`, to install or to read. The oracle lists the part's weights under the part's name, so they
    /// are tuned and loaded like any others.
    #[must_use]
    fn adjusted_with<P, F>(self, part: P, adjust: F) -> Amended<Self, P>
    where
        Self: Sized,
        P: Part + Clone,
        F: Fn(&Board, &mut EvalMachine, Arc<P>) + Send + Sync + 'static,
    {
        Amended::new(self, part, Arc::new(adjust))
    }

    /// This oracle, with the weights of a file's text, such as `include_str!("knights.weights")`. Call it after
    /// the parts that the file names are installed.
    ///
    /// # Errors
    /// If a line is malformed, or names a table that the oracle does not have.
    fn with_weights(mut self, text: &str) -> Result<Self, WeightsError>
    where
        Self: Sized,
    {
        text.parse::<Weights>()?.apply_all(&mut self)?;
        Ok(self)
    }
}

/// A machine can serve as an oracle, which returns that same machine for every root.
impl Oracle for EvalMachine {
    fn program(&self, _: &Board) -> EvalMachine {
        self.clone()
    }
}

impl<O: Oracle + ?Sized> Oracle for Box<O> {
    fn program(&self, root: &Board) -> EvalMachine {
        (**self).program(root)
    }
}

/// An oracle that wraps another and changes each machine that it programs: see [`Oracle::adjusted`].
#[derive(Clone)]
pub struct Adjusted<O, F> {
    oracle: O,
    adjust: F,
}

impl<O: Oracle, F: Fn(&Board, &mut EvalMachine) + Send + Sync + 'static> Oracle for Adjusted<O, F> {
    fn program(&self, root: &Board) -> EvalMachine {
        let mut machine = self.oracle.program(root);
        (self.adjust)(root, &mut machine);
        machine
    }
}

impl<O: Oracle, F: Send + Sync + 'static> Part for Adjusted<O, F> {
    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        self.oracle.visit(name, visitor);
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        self.oracle.visit_mut(name, visitor);
    }
}

impl<O: fmt::Debug, F> fmt::Debug for Adjusted<O, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Adjusted").field("oracle", &self.oracle).finish_non_exhaustive()
    }
}

/// An oracle that wraps another and installs one part in each machine that it programs. It lists the inner oracle's
/// weights, and then the part's under the part's name, with a number appended if that name is taken.
#[derive(Clone)]
pub struct Amended<O, P> {
    oracle: O,
    part: Arc<P>,
    prefix: String,
    install: Install<P>,
    /// Whether each machine gets a copy of the part, with the oracle's weights for its root.
    inherits: bool,
}

type Install<P> = Arc<dyn Fn(&Board, &mut EvalMachine, Arc<P>) + Send + Sync>;

impl<O: fmt::Debug, P: fmt::Debug> fmt::Debug for Amended<O, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Amended");
        fields.field("oracle", &self.oracle).field("part", &self.part).finish_non_exhaustive()
    }
}

impl<O: Oracle, P: Part + Clone> Amended<O, P> {
    fn new(oracle: O, part: P, install: Install<P>) -> Self {
        // With no stamp, each copy would count as a change of machine.
        let inherits = part.stamp().is_some() && part.clone().inherit(RootWeights(&()));
        Self { prefix: free_prefix(&oracle, part.name()), oracle, part: Arc::new(part), install, inherits }
    }
}

fn free_prefix(oracle: &impl Oracle, name: &str) -> String {
    // Other characters could make the name unreadable in a weights file.
    let name = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
    let tables = oracle.tables();
    let is_taken = |prefix: &str| {
        tables
            .iter()
            .any(|(table, _)| table.split('.').next().is_some_and(|first| first.eq_ignore_ascii_case(prefix)))
    };
    let numbered = (2..).map(|number| format!("{name}{number}"));
    std::iter::once(name.clone()).chain(numbered).find(|prefix| !is_taken(prefix)).unwrap_or_default()
}

impl<O: Oracle, P: Part + Clone> Oracle for Amended<O, P> {
    fn program(&self, root: &Board) -> EvalMachine {
        let (mut machine, mut part) = (self.oracle.program(root), Arc::clone(&self.part));
        if self.inherits {
            Arc::make_mut(&mut part).inherit(RootWeights(&*machine.standard));
        }
        (self.install)(root, &mut machine, part);
        machine
    }
}

impl<O: Oracle, P: Part + Clone> Part for Amended<O, P> {
    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        self.oracle.visit(name, visitor);
        P::visit(&self.part, &name.field(&self.prefix), visitor);
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        self.oracle.visit_mut(name, visitor);
        Arc::make_mut(&mut self.part).visit_mut(&name.field(&self.prefix), visitor);
    }
}
