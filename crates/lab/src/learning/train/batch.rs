//! A batch of examples, sorted and indexed so that a pass over it stays in the processor's cache.
//!
//! Each example has two perspectives: the mover's and the opponent's. They are grouped by king bucket, so that only one
//! bucket's weights are in use at a time, and within that by their number of men, so that loops end where the
//! processor expects.

use std::mem;
use std::ops::ControlFlow;

use tabia_nnue::Layout;

use super::example::{Example, FEATURES};
use crate::learning::ThreadPool;

/// The most perspectives in a segment. Their slopes for one tile fit the second-level cache.
pub(super) const SEGMENT: usize = 2048;
/// The counts of men, from none to 32.
const COUNTS: usize = 33;

#[derive(Clone, Copy, Default)]
pub(super) struct Perspective {
    pub(super) example: u32,
    /// Its row of output weights: the mover's and the opponent's of each output bucket in turn.
    pub(super) output_row: u8,
    men: u8,
    flip: u8,
}

/// Perspectives of one king bucket.
#[derive(Default)]
pub(super) struct Segment {
    pub(super) bucket: usize,
    pub(super) perspectives: Vec<Perspective>,
    features: Vec<[u16; 32]>,
    /// The places of the perspectives whose examples have a slope.
    pub(super) learners: Vec<u16>,
    /// For each feature in turn, the learners that have it.
    users: Vec<u16>,
    /// Where each feature's users end.
    ends: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Batch {
    pub(super) examples: Vec<Example>,
    sorted: Vec<Perspective>,
    /// Kept for their memory, of which the first `in_use` count.
    segments: Vec<Segment>,
    in_use: usize,
}

/// Makes batches of a size, on as many threads as there are `batches` to fill, and gives each in turn to `take`.
pub(super) fn for_each(
    batches: &mut [Batch],
    (examples, size): (&[Example], usize),
    layout: &Layout,
    pool: &ThreadPool,
    mut take: impl FnMut(&mut Batch) -> ControlFlow<()> + Send,
) -> ControlFlow<()> {
    pool.run(|| {
        examples.chunks(size * batches.len()).try_for_each(|examples| {
            let mut group = Vec::from_iter(batches.iter_mut().zip(examples.chunks(size)));
            pool.each(&mut group, |(batch, examples)| batch.fill(examples, layout));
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

    /// Those of all segments, in order.
    pub(super) fn perspectives(&self) -> &[Perspective] {
        &self.sorted
    }

    pub(super) fn fill(&mut self, examples: &[Example], layout: &Layout) {
        examples.clone_into(&mut self.examples);
        let ends = self.sort(examples, layout);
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
        }
    }

    /// A counting sort. It returns where each count of men of each bucket ends.
    fn sort(&mut self, examples: &[Example], layout: &Layout) -> Vec<usize> {
        let views = tabia_board::Square::ALL.map(|king| layout.view(king));
        let output_rows: [u8; COUNTS] = std::array::from_fn(|men| 2 * layout.output_bucket(men) as u8);
        let key = |example: &Example, side| {
            usize::from(views[example.king(side).index()].bucket) * COUNTS + usize::from(example.men)
        };
        let mut places = vec![0; layout.king_buckets() * COUNTS];
        examples.iter().for_each(|example| (0..2).for_each(|side| places[key(example, side)] += 1));
        places.iter_mut().fold(0, |start, place| start + mem::replace(place, start));

        self.sorted.resize(2 * examples.len(), Perspective::default());
        for (index, example) in (0..).zip(examples) {
            for side in 0..2 {
                let (place, flip) = (&mut places[key(example, side)], views[example.king(side).index()].flip);
                let output_row = output_rows[usize::from(example.men)] + side as u8;
                self.sorted[*place] = Perspective { example: index, output_row, men: example.men, flip };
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
            let side = usize::from(perspective.output_row % 2);
            examples[perspective.example as usize].features(side, perspective.flip, features);
        }
    }

    /// The inputs that are on for the perspective in this place.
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
    }

    /// The learners that have a feature, by their places among the learners.
    #[inline(always)]
    pub(super) fn users(&self, feature: usize) -> &[u16] {
        let start = feature.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.users[start as usize..self.ends[feature] as usize]
    }
}
