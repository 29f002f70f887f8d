//! A batch of examples, sorted and indexed so that a pass over it stays in the processor's cache.
//!
//! Each example has two perspectives: the mover's and the opponent's. The perspectives are grouped by king bucket, so
//! that only one bucket's weights are in use at a time. Within a bucket they are sorted by piece count, so that the
//! processor can predict the length of the loops.
//!
//! Throughout the trainer, a *slope* is a partial derivative, and the *other* features are the inputs that are not
//! piece-squares, such as threats.

use std::mem;
use std::ops::ControlFlow;

use tabia_board::Color;
use tabia_nnue::Inputs;

use super::example::Example;
use super::shape::{FEATURES, Hidden, Shape};
use crate::learning::ThreadPool;

/// The most perspectives in a segment, chosen so that their gradients for one tile fit in the L2 cache.
pub(super) const SEGMENT: usize = 2048;
/// The number of possible piece counts, from 0 to 32.
const COUNTS: usize = 33;

#[derive(Clone, Copy, Default)]
pub(super) struct Perspective {
    pub(super) example: u32,
    output_bucket: u8,
    /// 0 for the mover.
    side: u8,
    /// How many piece-squares are active.
    men: u8,
    flip: u8,
}

impl Perspective {
    /// Locates this perspective's weights for one neuron of the next layer: returns the row among the output weights,
    /// and the first vector in that row.
    #[inline(always)]
    pub(super) fn output_weights(self, (hidden, neurons): (Hidden, usize), neuron: usize) -> (usize, usize) {
        let (neuron, side) = (usize::from(self.output_bucket) * neurons + neuron, usize::from(self.side % 2));
        if hidden == Hidden::Pairwise { (neuron, 2 * side) } else { (2 * neuron + side, 0) }
    }
}

/// Perspectives of one king bucket.
#[derive(Default)]
pub(super) struct Segment {
    pub(super) bucket: usize,
    pub(super) perspectives: Vec<Perspective>,
    features: Vec<[u16; 32]>,
    /// The active features that are not piece-squares, for each perspective in turn.
    other_features: Vec<u32>,
    /// Where each perspective's entries begin in `other_features`, and then where the last ones end. It is empty if the
    /// shape has no other features.
    other_starts: Vec<usize>,
    /// The indices of the *learners*: the perspectives whose examples have a non-zero gradient.
    pub(super) learners: Vec<u16>,
    /// For each feature in turn, the learners that have it.
    users: Vec<u16>,
    /// Where each feature's entries end in `users`.
    ends: Vec<u32>,
    /// Like `users`, for the other features. Few of those are active, so `other_ends` lists only the active features,
    /// each with the end of its entries.
    other_users: Vec<u16>,
    other_ends: Vec<(u32, u32)>,
    /// A scratch counter for each other feature. All are zero between uses.
    other_places: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Batch {
    pub(super) examples: Vec<Example>,
    sorted: Vec<Perspective>,
    /// Only the first `in_use` segments are valid. The rest are kept to reuse their allocations.
    segments: Vec<Segment>,
    in_use: usize,
}

/// Splits the examples into batches of `size`, and passes each to `take` in order. It fills as many batches in parallel
/// as `batches` holds.
pub(super) fn for_each(
    batches: &mut [Batch],
    (examples, size): (&[Example], usize),
    shape: &Shape,
    pool: &ThreadPool,
    mut take: impl FnMut(&mut Batch) -> ControlFlow<()> + Send,
) -> ControlFlow<()> {
    pool.run(|| {
        examples.chunks(size * batches.len()).try_for_each(|examples| {
            let mut group = Vec::from_iter(batches.iter_mut().zip(examples.chunks(size)));
            pool.each(&mut group, |(batch, examples)| batch.fill(examples, shape));
            group.into_iter().try_for_each(|(batch, _)| take(batch))
        })
    })
}

impl Batch {
    pub(super) fn segments(&self) -> &[Segment] {
        &self.segments[..self.in_use]
    }

    pub(super) fn segments_mut(&mut self) -> &mut [Segment] {
        &mut self.segments[..self.in_use]
    }

    /// The perspectives of all segments, in order.
    pub(super) fn perspectives(&self) -> &[Perspective] {
        &self.sorted
    }

    pub(super) fn fill(&mut self, examples: &[Example], shape: &Shape) {
        examples.clone_into(&mut self.examples);
        let ends = self.sort(examples, shape);
        let mut start = 0;
        self.in_use = 0;
        for (bucket, &end) in ends.iter().skip(COUNTS - 1).step_by(COUNTS).enumerate() {
            for perspectives in self.sorted[start..end].chunks(SEGMENT) {
                self.segments.resize_with(self.segments.len().max(self.in_use + 1), Segment::default);
                self.segments[self.in_use].bucket = bucket;
                perspectives.clone_into(&mut self.segments[self.in_use].perspectives);
                self.in_use += 1;
            }
            start = end;
        }
        for segment in self.segments_mut() {
            tabia_board::tuned(
                #[inline(always)]
                || segment.find_features(examples),
            );
            shape.other_inputs.iter().for_each(|inputs| segment.find_other_features(examples, &**inputs));
        }
    }

    /// Sorts the perspectives by king bucket and then by piece count, with a counting sort. Returns where each group
    /// ends.
    fn sort(&mut self, examples: &[Example], shape: &Shape) -> Vec<usize> {
        let (layout, inputs) = (&shape.layout, shape.layout.piece_squares().unwrap_or_default());
        let views =
            tabia_board::Square::ALL.map(|king| (inputs.bucket(king), 7 * u8::from(inputs.is_flipped(king))));
        let output_buckets: [u8; COUNTS] = std::array::from_fn(|men| layout.output_bucket(men) as u8);
        let key =
            |example: &Example, side| views[example.king(side).index()].0 * COUNTS + usize::from(example.men);
        let mut places = vec![0; inputs.buckets() * COUNTS];
        examples.iter().for_each(|example| (0..2).for_each(|side| places[key(example, side)] += 1));
        places.iter_mut().fold(0, |start, place| start + mem::replace(place, start));

        self.sorted.resize(2 * examples.len(), Perspective::default());
        for (index, example) in (0..).zip(examples) {
            for side in 0..2 {
                let (place, flip) = (&mut places[key(example, side)], views[example.king(side).index()].1);
                let output_bucket = output_buckets[usize::from(example.men)];
                let men = if shape.king_buckets > 0 { example.men } else { 0 };
                self.sorted[*place] =
                    Perspective { example: index, output_bucket, side: side as u8, men, flip };
                *place += 1;
            }
        }
        places
    }
}

impl Segment {
    #[inline(always)]
    fn find_features(&mut self, examples: &[Example]) {
        self.features.resize(self.perspectives.len(), [0; 32]);
        for (perspective, features) in self.perspectives.iter().zip(&mut self.features) {
            let side = usize::from(perspective.side);
            examples[perspective.example as usize].features(side, perspective.flip, features);
        }
    }

    fn find_other_features(&mut self, examples: &[Example], inputs: &dyn Inputs) {
        self.other_features.clear();
        self.other_starts = vec![0];
        self.other_places.resize(inputs.count(), 0);
        let mut found = Vec::new();
        for perspective in &self.perspectives {
            if let Some(position) = examples[perspective.example as usize].position() {
                inputs.active(&position, Color::ALL[usize::from(perspective.side)], &mut found);
            }
            self.other_features.extend(found.drain(..).map(|feature| feature as u32));
            self.other_starts.push(self.other_features.len());
        }
    }

    /// The active other features of the perspective at index `place`.
    #[inline(always)]
    pub(super) fn other_features(&self, place: usize) -> &[u32] {
        match self.other_starts.get(place..place + 2) {
            Some(&[start, end]) => &self.other_features[start..end],
            _ => &[],
        }
    }

    /// The active piece-squares of the perspective at index `place`.
    #[inline(always)]
    pub(super) fn features(&self, place: usize) -> &[u16] {
        &self.features[place][..self.perspectives[place].men.into()]
    }

    /// Finds the learners, and which of them have each feature.
    pub(super) fn index(&mut self, slopes: &[f32]) {
        let (mut learners, mut users) = (mem::take(&mut self.learners), mem::take(&mut self.users));
        learners.resize(self.perspectives.len(), 0);
        let mut count = 0;
        for (place, perspective) in (0..).zip(&self.perspectives) {
            learners[count] = place;
            count += usize::from(slopes[perspective.example as usize] != 0.0);
        }
        learners.truncate(count);

        let mut places = [0_u32; FEATURES];
        for &learner in &learners {
            self.features(learner.into()).iter().for_each(|&feature| places[usize::from(feature)] += 1);
        }
        users
            .resize(places.iter_mut().fold(0, |start, place| start + mem::replace(place, start)) as usize, 0);
        for (user, &learner) in (0..).zip(&learners) {
            for &feature in self.features(learner.into()) {
                let place = &mut places[usize::from(feature)];
                users[*place as usize] = user;
                *place += 1;
            }
        }
        (self.learners, self.users) = (learners, users);
        places[..].clone_into(&mut self.ends);
        if !self.other_places.is_empty() {
            self.index_other_features();
        }
    }

    fn index_other_features(&mut self) {
        let (mut places, mut users) = (mem::take(&mut self.other_places), mem::take(&mut self.other_users));
        for &learner in &self.learners {
            self.other_features(learner.into()).iter().for_each(|&feature| places[feature as usize] += 1);
        }
        self.other_ends.clear();
        let mut end = 0;
        for (feature, place) in (0..).zip(&mut places).filter(|(_, count)| **count > 0) {
            end += mem::replace(place, end);
            self.other_ends.push((feature, end));
        }
        users.resize(end as usize, 0);
        for (user, &learner) in (0..).zip(&self.learners) {
            for &feature in self.other_features(learner.into()) {
                let place = &mut places[feature as usize];
                users[*place as usize] = user;
                *place += 1;
            }
        }
        self.other_ends.iter().for_each(|&(feature, _)| places[feature as usize] = 0);
        (self.other_places, self.other_users) = (places, users);
    }

    /// Each other feature that some learner has, with those learners.
    #[inline(always)]
    pub(super) fn other_users(&self) -> impl Iterator<Item = (usize, &[u16])> {
        self.other_ends.iter().scan(0, |start, &(feature, end)| {
            Some((feature as usize, &self.other_users[mem::replace(start, end) as usize..end as usize]))
        })
    }

    /// The learners that have this feature, as indices into `learners`.
    #[inline(always)]
    pub(super) fn users(&self, feature: usize) -> &[u16] {
        let start = feature.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.users[start as usize..self.ends[feature] as usize]
    }
}
