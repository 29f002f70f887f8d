//! The usual layouts that a file of some size may have.

use super::{Activation, Layout, Tensor};
use crate::inputs::PieceSquares;

const OUTPUT_BUCKETS: [usize; 6] = [1, 8, 2, 4, 16, 32];
const MOST_KING_BUCKETS: u8 = 32;
const LAYERS: [&[usize]; 4] = [&[], &[16, 32], &[8, 32], &[32, 32]];
/// The most shapes that a message names. More would be no help.
const MOST_NAMED: usize = 6;

impl Layout {
    /// Names the usual shapes whose files are `bytes` long, if there are any. A size reveals neither the activation nor
    /// the map of king buckets.
    pub(crate) fn shapes_of_size(bytes: usize) -> Option<String> {
        let shapes = (1..=MOST_KING_BUCKETS).flat_map(Self::usual_shapes).filter_map(|layout| {
            let width = layout.nearest_width(bytes, 16);
            layout.fits(width, bytes).then(|| layout.with_width(width).shape())
        });
        Some(Vec::from_iter(shapes.take(MOST_NAMED)).join("; ")).filter(|shapes| !shapes.is_empty())
    }

    fn usual_shapes(king_buckets: u8) -> impl Iterator<Item = Self> {
        let heads = LAYERS.into_iter().flat_map(|layers| [(layers, false), (layers, true)]);
        heads.flat_map(move |(layers, is_pairwise)| {
            OUTPUT_BUCKETS.map(|output_buckets| Self {
                activation: if is_pairwise {
                    Activation::ClippedRelu
                } else {
                    Activation::SquaredClippedRelu
                },
                is_pairwise,
                squares: PieceSquares { king_map: [king_buckets - 1; _], ..PieceSquares::default() },
                output_buckets,
                layers: layers.to_vec(),
                tensors: Tensor::defaults(layers.len()),
                ..Self::default()
            })
        })
    }

    fn shape(&self) -> String {
        let words = Self { squares: PieceSquares::default(), ..self.clone() }.to_string();
        match (words.replace(" screlu", ""), self.squares.buckets()) {
            (words, 1) => format!("\"{words}\""),
            (words, count) => format!("\"{words}\" with a map of {count} king buckets"),
        }
    }
}
