//! Detecting the layout of a bare file, one with no header, by how well each layout scores positions of known value.
//!
//! A network that is read with the wrong layout still prefers more material, but its scores correlate less with the
//! known ones. That holds only for a well-trained network. Any layout that damps a noisy network's scores improves
//! them, so a noisy network is never switched to another layout.

mod known;
mod trial;
mod unused_rows;

use self::trial::{Fit, trial};
use crate::error::LoadError;
use crate::inputs::{Mirror, PieceSquares};
use crate::layout::{Activation, Layout, Number};
use crate::weights::Weights;

/// Below this correlation, a network has learnt too little for any layout to stand out.
const SOUND: f64 = 0.6;
/// The correlation from which a network counts as well trained. Engines' networks reach about 0.96, and noisy ones that
/// gain by a wrong layout stay below 0.9.
const WELL_TRAINED: f64 = 0.915;
/// A network whose random initial weights have not decayed yet may still be noisy, and must reach this correlation.
const WELL_TRAINED_IF_YOUNG: f64 = 0.94;
/// The least gain in correlation that tells two layouts apart: for a well-trained network, and for any other.
const MARGINS: [f64; 2] = [0.003, 0.01];
/// Engines' units differ, but not by more than this factor.
const MOST_RATIO: f64 = 6.0;

/// If the later layers take more bytes than this, only one way of reading them is tried, since each way needs a copy.
/// No engine's network comes near this size.
const MAX_HEAD: usize = 4 << 20;

/// The activations that most networks have, with their `qa`, and then those that few have.
const USUAL: [(Activation, i16); 3] = [
    (Activation::SquaredClippedRelu, 255),
    (Activation::ClippedRelu, 255),
    (Activation::SquaredClippedRelu, 181),
];
const RARE: [(Activation, i16); 5] = [
    (Activation::Relu, 255),
    (Activation::ClippedRelu, 181),
    (Activation::ClippedRelu, 127),
    (Activation::SquaredClippedRelu, 127),
    (Activation::SquaredClippedRelu, 362),
];

/// How each likely layout of a file fits.
pub(crate) struct Fits<'a> {
    weights: &'a Weights,
    /// The fit of the layout that the file was read with.
    own: Fit,
    /// The fits of the plausible layouts, best first. It is empty if the network has learnt too little.
    ranked: Vec<Fit>,
    /// Whether no layout fits, and some give scores of the wrong sign.
    is_reversed: bool,
}

impl<'a> Fits<'a> {
    pub(crate) fn of(weights: &'a Weights) -> Self {
        /// Enough positions to see that a network is untrained, which saves the rest of the work.
        const FEW: usize = 128;
        let layouts = alternatives(weights);
        let mut fits = trial(weights, &layouts, FEW);
        if fits.iter().any(|fit| fit.correlation.abs() > SOUND - 0.2) {
            fits = trial(weights, &layouts, known::COUNT);
        }
        let own = fits[0].clone();
        fits.sort_by(|one, other| other.correlation.total_cmp(&one.correlation));
        let is_reversed = fits[0].correlation < SOUND && fits.iter().any(|fit| fit.correlation <= -SOUND);
        fits.retain(|fit| fit.correlation >= SOUND);
        let mirror = unused_rows::mirror(weights);
        if mirror != Mirror::Never && fits.iter().any(|fit| fit.layout.squares.mirror == mirror) {
            fits.retain(|fit| fit.layout.squares.mirror == mirror);
        }
        Self { weights, own, ranked: fits, is_reversed }
    }

    fn is_well_trained(&self) -> bool {
        let least = if unused_rows::have_faded(self.weights) { WELL_TRAINED } else { WELL_TRAINED_IF_YOUNG };
        self.ranked.first().is_some_and(|best| best.correlation >= least)
    }

    /// The fits that are not clearly worse than the best, with the usual layouts first.
    fn fitting(&self) -> Vec<&Fit> {
        let margin = MARGINS[usize::from(!self.is_well_trained())];
        let mut fitting = Vec::from_iter(self.ranked.iter().filter(|fit| !self.ranked[0].beats(fit, margin)));
        // A clipped ReLU scores much alike at any `qa`, but trainers clip weights to 1.98 times the true `qa`.
        let largest = self.weights.transformer.largest_weight();
        let is_at_bound = |fit: &&Fit| (f64::from(largest) - 1.98 * f64::from(fit.layout.qa)).abs() < 1.5;
        if self.is_well_trained() && fitting.iter().any(is_at_bound) {
            fitting.retain(is_at_bound);
        }
        fitting.sort_by_key(|fit| !is_usual(&fit.layout));
        fitting
    }

    /// For a file that was read as the starter network because no layout was given: its real layout, if that is clearly
    /// a different one.
    ///
    /// # Errors
    /// If the file is not a starter network, and its layout is uncertain.
    pub(crate) fn other_layout(&self) -> Result<Option<Layout>, LoadError> {
        let fitting = self.fitting();
        if self.is_reversed {
            return Err(LoadError::Reversed);
        } else if fitting.iter().all(|fit| fit.layout != self.own.layout) && !fitting.is_empty() {
            let usual = Vec::from_iter(fitting.iter().filter(|fit| is_usual(&fit.layout)));
            let mirror = unused_rows::mirror(self.weights);
            let is_mirrored = mirror != Mirror::Never && fitting[0].layout.squares.mirror == mirror;
            match (self.is_well_trained(), &usual[..]) {
                (true, [only]) => return Ok(Some(only.layout.clone())),
                (false, _) if !is_mirrored => {}
                _ => return Err(LoadError::Unclear(fitting.iter().map(|fit| fit.layout.clone()).collect())),
            }
        }
        Ok(None)
    }

    /// The likely cause, if the file seems to have been read wrongly.
    pub(crate) fn doubt(&self) -> Option<String> {
        let (own, fitting) = (&self.own, self.fitting());
        // A wrong bucket for a rare square of the king hardly shows in the scores, but it does in the weights.
        let squares = unused_rows::piece_squares(self.weights);
        let remapped =
            fitting.iter().find(|fit| fit.layout.squares == squares && squares != own.layout.squares);
        let better = fitting.first().filter(|_| fitting.iter().all(|fit| fit.layout != own.layout));
        if let Some(Fit { layout, correlation, .. }) = remapped.or(better).copied() {
            let caveat =
                if self.is_well_trained() { "" } else { ", though little training can cause that too" };
            Some(format!(
                "\"{layout}\" fits it better{caveat}. Read so, its scores' correlation with known ones is \
                 {correlation:.3}, against {:.3}",
                own.correlation
            ))
        } else if self.is_reversed {
            Some("it prefers less material, so it likely has the opponent's weights first".into())
        } else if own.correlation < SOUND {
            let cause =
                "its scores do not follow the material, so it likely has another shape or order of weights";
            Some(format!("{cause}, unless it has had little training"))
        } else if !(1.0 / MOST_RATIO..MOST_RATIO).contains(&own.size) {
            Some(format!(
                "its scores are {:.2} times the usual size, so it likely has another qa, qb or scale",
                own.size
            ))
        } else {
            None
        }
    }
}

/// The size of the network's scores relative to the built-in network's. `None` if they correlate too little with the
/// known scores.
pub(crate) fn size(weights: &Weights) -> Option<f64> {
    /// The size of the built-in network's scores relative to the known ones.
    const BUILT_IN: f64 = 1.23;
    let fits = trial(weights, std::slice::from_ref(&weights.layout), known::COUNT);
    fits.first().filter(|fit| fit.correlation >= SOUND).map(|fit| fit.size / BUILT_IN)
}

fn is_usual(layout: &Layout) -> bool {
    USUAL.contains(&(layout.activation, layout.qa))
}

/// The file's layout, and then the others of the same sizes that it might have.
fn alternatives(weights: &Weights) -> Vec<Layout> {
    let own = &weights.layout;
    // Another `qa` can be tried only if the hidden layer holds integers with no explicit scale.
    let has_plain_qa =
        own.tensors[0].iter().all(|tensor| tensor.number != Number::F32 && tensor.scale.is_none());
    let mut heads = vec![own.clone()];
    for (activation, qa) in USUAL.into_iter().chain(RARE) {
        let activation = if own.is_pairwise { own.activation } else { activation };
        heads.push(Layout { activation, qa: own.qa, ..own.clone() });
        heads.extend(has_plain_qa.then(|| Layout { activation, qa, ..own.clone() }));
    }
    if !own.layers.is_empty() {
        heads.extend(Activation::ALL.map(|layer_activation| Layout { layer_activation, ..own.clone() }));
    }
    if own.output_buckets > 1 || !own.layers.is_empty() {
        let usual = Vec::from_iter(heads.iter().filter(|&head| head == own || is_usual(head)).cloned());
        // Also try transposing the weights of the first later layer, and of all the later layers.
        for (mut head, end) in
            usual.into_iter().flat_map(|head| [(head.clone(), 2), (head, own.tensors.len())])
        {
            head.tensors[1..end].iter_mut().for_each(|[weights, _]| weights.is_transposed ^= true);
            heads.push(head);
        }
    }
    if weights.head_bytes.len() > MAX_HEAD {
        heads.truncate(1);
    }
    let mirror = if own.squares.mirror == Mirror::Never { Mirror::KingSide } else { Mirror::Never };
    let views = [own.squares, PieceSquares { mirror, ..own.squares }, unused_rows::piece_squares(weights)];
    let mut layouts = Vec::new();
    // Other inputs are mirrored with the piece-squares or by rules of their own, so with them only the king
    // buckets can change.
    let can_be_tried =
        |squares: &PieceSquares| own.other_inputs().is_none() || squares.mirror == own.squares.mirror;
    for squares in views.into_iter().filter(can_be_tried) {
        for layout in heads.iter().map(|head| Layout { squares, ..head.clone() }) {
            if !layouts.contains(&layout) {
                layouts.push(layout);
            }
        }
    }
    layouts
}
