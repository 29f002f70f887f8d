//! A network as lists of numbers, saved as bullet would and evaluated with no trick at all.

use fastrand::Rng;
use tabia_board::{Board, Color};
use tabia_eval::Score;
use tabia_nnue::{LoadError, Network, NetworkEvaluator};

/// A shape, said once in fields for the reference and once in words for the library.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// None for a bare starter network.
    pub(crate) text: Option<&'static str>,
    /// Of a sum, and of what stands for 1.
    pub(crate) activation: fn(i64, i64) -> i64,
    pub(crate) is_squared: bool,
    pub(crate) is_pairwise: bool,
    /// By the king's file and rank.
    pub(crate) king_bucket: fn(usize, usize) -> usize,
    pub(crate) is_mirrored: bool,
    pub(crate) output_buckets: usize,
    pub(crate) layers: &'static [usize],
    pub(crate) layer_activation: fn(f64) -> f64,
    pub(crate) scales: [i64; 3],
    pub(crate) most_output: i16,
    pub(crate) is_transposed: bool,
}

pub(crate) const STARTER: Shape = Shape {
    text: None,
    activation: |sum, one| sum.clamp(0, one),
    is_squared: true,
    is_pairwise: false,
    king_bucket: |_, _| 0,
    is_mirrored: false,
    output_buckets: 1,
    layers: &[],
    layer_activation: |sum| sum.clamp(0.0, 1.0).powi(2),
    scales: [255, 64, 400],
    most_output: 128,
    is_transposed: true,
};

pub(crate) struct Reference {
    pub(crate) shape: Shape,
    pub(crate) features: Vec<Vec<i16>>,
    pub(crate) biases: Vec<i16>,
    /// A row for each neuron after the hidden layer, a bucket at a time.
    pub(crate) outputs: Vec<i16>,
    pub(crate) output_biases: Vec<i16>,
    /// With more layers, those biases are these; and each later layer has such rows, and biases.
    real_biases: Vec<f32>,
    later: Vec<[Vec<f32>; 2]>,
}

impl Reference {
    pub(crate) fn random(width: usize, seed: u64) -> Self {
        Self::of(STARTER, width, seed)
    }

    /// Its sums fall below, within and above the range of each activation.
    pub(crate) fn of(shape: Shape, width: usize, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut row = |length, most: i16| (0..length).map(|_| random.i16(-most..=most)).collect::<Vec<_>>();
        let king_buckets =
            (0..64).map(|square| (shape.king_bucket)(square % 8, square / 8)).max().unwrap() + 1;
        let sizes = [shape.layers, &[1]].concat();
        let (neurons, inputs) =
            (sizes[0] * shape.output_buckets, if shape.is_pairwise { width } else { 2 * width });
        let features = (0..768 * king_buckets).map(|_| row(width, 60)).collect();
        let (biases, outputs, output_biases) =
            (row(width, 200), row(neurons * inputs, shape.most_output), row(neurons, 5000));
        let mut reals =
            |length| Vec::from_iter(row(length, 1000).into_iter().map(|number| f32::from(number) / 1000.0));
        let real_biases = reals(neurons);
        let layer =
            |pair: &[usize]| [pair[0], 1].map(|inputs| reals(inputs * pair[1] * shape.output_buckets));
        Self {
            shape,
            features,
            biases,
            outputs,
            output_biases,
            real_biases,
            later: sizes.windows(2).map(layer).collect(),
        }
    }

    fn ordered<T: Copy>(&self, rows: &[T], neurons: usize) -> Vec<T> {
        let by_input =
            (0..rows.len() / neurons).flat_map(|input| rows[input..].iter().step_by(rows.len() / neurons));
        if self.shape.is_transposed { rows.to_vec() } else { by_input.copied().collect() }
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut bytes =
            Vec::from_iter(self.features.iter().flatten().chain(&self.biases).flat_map(|n| n.to_le_bytes()));
        let outputs = self.ordered(&self.outputs, self.output_biases.len());
        if self.later.is_empty() {
            bytes.extend(outputs.iter().chain(&self.output_biases).flat_map(|number| number.to_le_bytes()));
        } else {
            bytes.extend(outputs.iter().map(|&weight| i8::try_from(weight).unwrap().cast_unsigned()));
            let later = self
                .later
                .iter()
                .flat_map(|[rows, biases]| [self.ordered(rows, biases.len()), biases.clone()]);
            bytes.extend(self.real_biases.iter().copied().chain(later.flatten()).flat_map(f32::to_le_bytes));
        }
        bytes.resize(bytes.len().next_multiple_of(64), b'x');
        bytes
    }

    pub(crate) fn load(&self) -> Result<Network, LoadError> {
        match self.shape.text {
            None => Network::from_bytes(&self.bytes()),
            Some(text) => Network::from_bytes_as(&self.bytes(), &text.parse().unwrap()),
        }
    }

    /// One for each path that this processor can take.
    pub(crate) fn evaluators(&self) -> Vec<NetworkEvaluator> {
        NetworkEvaluator::on_every_path(&self.load().unwrap())
    }

    fn activations(&self, board: &Board, side: Color) -> Vec<i64> {
        let shape = &self.shape;
        let turn = if side == Color::White { 0 } else { 56 };
        let king = board.king(side).index() ^ turn;
        let turn = turn ^ if shape.is_mirrored && king % 8 > 3 { 7 } else { 0 };
        let rows = &self.features[768 * (shape.king_bucket)(king % 8, king / 8)..];
        let mut sums: Vec<i64> = self.biases.iter().map(|&bias| bias.into()).collect();
        for (piece, square) in board.placement() {
            let feature = 384 * usize::from(piece.color() != side)
                + 64 * piece.kind().index()
                + (square.index() ^ turn);
            sums.iter_mut().zip(&rows[feature]).for_each(|(sum, &weight)| *sum += i64::from(weight));
        }
        sums.iter_mut().for_each(|sum| *sum = (shape.activation)(*sum, shape.scales[0]));
        match (shape.is_pairwise, shape.is_squared) {
            (true, _) => sums.iter().zip(&sums[sums.len() / 2..]).map(|(left, right)| left * right).collect(),
            (_, true) => sums.iter().map(|sum| sum * sum).collect(),
            _ => sums,
        }
    }

    pub(crate) fn evaluate(&self, board: &Board) -> Score {
        let (shape, [qa, qb, scale]) = (&self.shape, self.shape.scales);
        let hidden =
            [board.side_to_move(), !board.side_to_move()].map(|side| self.activations(board, side)).concat();
        let bucket = (board.occupied().len() - 2) / 32_usize.div_ceil(shape.output_buckets);
        let own =
            |count: usize| bucket * count / shape.output_buckets..(bucket + 1) * count / shape.output_buckets;
        let sum = |neuron: usize| {
            hidden
                .iter()
                .zip(&self.outputs[neuron * hidden.len()..])
                .map(|(x, &weight)| x * i64::from(weight))
                .sum::<i64>()
        };
        let surplus = if shape.is_squared || shape.is_pairwise { qa } else { 1 };
        if self.later.is_empty() {
            return Score::new(
                ((sum(bucket) / surplus + i64::from(self.output_biases[bucket])) * scale / (qa * qb)) as i32,
            );
        }
        let first =
            |neuron| sum(neuron) as f64 / (surplus * qa * qb) as f64 + f64::from(self.real_biases[neuron]);
        let mut values = Vec::from_iter(own(self.real_biases.len()).map(first));
        for [rows, biases] in &self.later {
            let next = |neuron: usize| {
                let terms = values.iter().zip(&rows[neuron * values.len()..]);
                f64::from(biases[neuron])
                    + terms.map(|(&x, &weight)| (shape.layer_activation)(x) * f64::from(weight)).sum::<f64>()
            };
            values = own(biases.len()).map(next).collect();
        }
        Score::new((values[0] * scale as f64) as i32)
    }
}
