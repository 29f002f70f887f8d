//! A network as a list of numbers, evaluated with no trick at all.

use fastrand::Rng;
use tabia_board::{Board, Color};
use tabia_eval::Score;
use tabia_nnue::{LoadError, Network, NetworkEvaluator};

pub(crate) struct Reference {
    pub(crate) features: Vec<Vec<i16>>,
    pub(crate) biases: Vec<i16>,
    pub(crate) outputs: Vec<i16>,
    pub(crate) output_bias: i16,
}

impl Reference {
    /// Its sums fall below, within and above the range of the activation.
    pub(crate) fn random(width: usize, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut row = |length, most: i16| (0..length).map(|_| random.i16(-most..=most)).collect::<Vec<_>>();
        Self {
            features: (0..768).map(|_| row(width, 60)).collect(),
            biases: row(width, 200),
            outputs: row(2 * width, 128),
            output_bias: row(1, 5000)[0],
        }
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let numbers =
            [&self.features.concat(), &self.biases, &self.outputs, &[self.output_bias][..]].concat();
        let mut bytes: Vec<u8> = numbers.into_iter().flat_map(i16::to_le_bytes).collect();
        bytes.resize(bytes.len().next_multiple_of(64), b'x');
        bytes
    }

    pub(crate) fn load(&self) -> Result<Network, LoadError> {
        Network::from_bytes(&self.bytes())
    }

    /// One for each path that this processor can take.
    pub(crate) fn evaluators(&self) -> [NetworkEvaluator; 2] {
        [NetworkEvaluator::new, NetworkEvaluator::portable].map(|make| make(self.load().unwrap()))
    }

    pub(crate) fn evaluate(&self, board: &Board) -> Score {
        let hidden = [board.side_to_move(), !board.side_to_move()].map(|view| {
            let mut sums: Vec<i64> = self.biases.iter().map(|&bias| bias.into()).collect();
            for (piece, square) in board.placement() {
                let square = if view == Color::White { square.index() } else { square.index() ^ 56 };
                let feature = 384 * usize::from(piece.color() != view) + 64 * piece.kind().index() + square;
                sums.iter_mut().zip(&self.features[feature]).for_each(|(sum, &w)| *sum += i64::from(w));
            }
            sums
        });
        let terms = hidden.iter().flatten().zip(&self.outputs);
        let sum: i64 = terms.map(|(&x, &weight)| x.clamp(0, 255).pow(2) * i64::from(weight)).sum();
        Score::new(((sum / 255 + i64::from(self.output_bias)) * 400 / (255 * 64)) as i32)
    }
}
