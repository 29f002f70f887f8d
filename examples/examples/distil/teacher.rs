//! The large network of Stockfish 17.1, read from its file and run in this process.
//!
//! It has 3,072 neurons a side, fed by each piece's square for each of 32 squares of the king. Their pairwise products
//! go through layers of 16 and 32 neurons, of which there are eight sets, by the number of men.

use std::io::{self, Read};
use std::{array, fs};

use anyhow::{Result, ensure};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16};
use tabia_board::{Bitboard, Board, Color, Piece, PieceKind, Square};

const WIDTH: usize = 3072;
const FEATURES: usize = 32 * 11 * 64;
const BUCKETS: usize = 8;

/// What Stockfish's command `eval` prints for some positions, in centipawns for the mover.
const KNOWN: [(&str, i32); 4] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq - 0 1", 186),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 15),
    ("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1", 200),
];
/// About so many of the network's units are what Stockfish calls a pawn.
const PAWN: i32 = 377;

/// A number for each neuron, and then one for each bucket that goes straight to the score.
#[derive(Clone)]
#[repr(C, align(64))]
struct Row {
    neurons: [i16; WIDTH],
    direct: [i32; BUCKETS],
}

/// One side's sums, as they last were with its king on some square.
#[derive(Clone)]
struct View {
    sums: Row,
    pieces: [Bitboard; Piece::COUNT],
}

/// The weights of each neuron in turn.
struct Layer {
    biases: Vec<i32>,
    weights: Vec<i8>,
}

struct Bucket {
    /// The first layer's weights again: for each two inputs, the two weights of each neuron.
    by_pair: Vec<[i16; 32]>,
    layers: [Layer; 3],
}

pub(crate) struct Teacher {
    empty: View,
    rows: Vec<Row>,
    buckets: Vec<Bucket>,
    /// By the side, and then by its king's square.
    views: Vec<View>,
}

impl Teacher {
    pub(crate) fn load(path: &str) -> Result<Self> {
        let bytes = fs::read(path)?;
        let file = &mut &bytes[..];
        let [_version, _hash, description] = [word(file)?, word(file)?, word(file)?];
        take(file, description as usize + 4)?;
        let biases = compressed(file, WIDTH)?;
        let (weights, direct) = (compressed(file, WIDTH * FEATURES)?, compressed(file, BUCKETS * FEATURES)?);
        let row = |neurons: &[i32], direct: &[i32]| Row {
            neurons: array::from_fn(|neuron| neurons[neuron] as i16),
            direct: array::from_fn(|bucket| direct[bucket]),
        };
        let rows = weights.chunks(WIDTH).zip(direct.chunks(BUCKETS)).map(|(one, other)| row(one, other));
        let empty = View { sums: row(&biases, &[0; BUCKETS]), pieces: Default::default() };
        let mut teacher = Self {
            rows: rows.collect(),
            buckets: (0..BUCKETS).map(|_| Bucket::read(file)).collect::<Result<_>>()?,
            views: vec![empty.clone(); 2 * Square::COUNT],
            empty,
        };
        for (fen, expected) in KNOWN {
            let score = teacher.score(&fen.parse()?) * 100 / PAWN;
            ensure!(score.abs_diff(expected) <= 2, "it gives {score} and not {expected} for {fen}");
        }
        Ok(teacher)
    }

    /// For the mover, in the network's own unit.
    pub(crate) fn score(&mut self, board: &Board) -> i32 {
        dispatch!(Level::new(), simd => self.score_with(simd, board))
    }

    #[inline(always)]
    fn score_with<S: Simd>(&mut self, simd: S, board: &Board) -> i32 {
        let (mover, bucket) = (board.side_to_move(), (board.occupied().len() - 1) / 4);
        let views = [self.update(simd, board, mover), self.update(simd, board, !mover)];
        let [ours, theirs] = views.map(|view| &self.views[view].sums);
        let direct = (ours.direct[bucket] - theirs.direct[bucket]) / 2;
        direct / 16 + self.buckets[bucket].output(simd, [ours, theirs]) / 16
    }

    /// Brings the view from a side's king up to date, and returns its place.
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, board: &Board, side: Color) -> usize {
        let place = side.index() * Square::COUNT + board.king(side).index();
        let (view, pieces) =
            (&mut self.views[place], Piece::ALL.map(|it| board.pieces(it.color(), it.kind())));
        let changes: usize = pieces.iter().zip(view.pieces).map(|(&now, then)| (now ^ then).len()).sum();
        if changes > board.occupied().len() {
            view.clone_from(&self.empty);
        }
        let (mut changed, mut count) = ([(&self.empty.sums, 0); 32], 0);
        for (piece, (now, then)) in Piece::ALL.into_iter().zip(pieces.into_iter().zip(view.pieces)) {
            for square in now ^ then {
                let row = &self.rows[feature(side, board.king(side), piece, square)];
                changed[count] = (row, if now.contains(square) { 1 } else { -1 });
                count += 1;
            }
        }
        view.sums.add(simd, &changed[..count]);
        view.pieces = pieces;
        place
    }
}

/// The board is turned so that the king is on the right, and at the bottom if it has not moved.
#[inline(always)]
fn feature(side: Color, king: Square, piece: Piece, square: Square) -> usize {
    let flip = if king.file().index() < 4 { 7 } else { 0 };
    let [king, square] = [king, square].map(|square| square.relative_to(side).index() ^ flip);
    let is_theirs = piece.color() != side && piece.kind() != PieceKind::King;
    let king_place = 4 * (7 - king / 8) + 7 - king % 8;
    (11 * king_place + 2 * piece.kind().index() + usize::from(is_theirs)) * Square::COUNT + square
}

impl Row {
    /// Adds each row with its sign, a few vectors at a time, so that the sums are read and written once.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, rows: &[(&Self, i16)]) {
        const VECTORS: usize = 8;
        for (part, sums) in self.neurons.as_chunks_mut::<32>().0.chunks_exact_mut(VECTORS).enumerate() {
            let mut totals = [i16x32::splat(simd, 0); VECTORS];
            for &(row, sign) in rows {
                let weights = &row.neurons.as_chunks::<32>().0[part * VECTORS..][..VECTORS];
                for (total, weights) in totals.iter_mut().zip(weights) {
                    *total += i16x32::load_array_ref(simd, weights) * sign;
                }
            }
            for (sums, total) in sums.iter_mut().zip(totals) {
                *sums = (i16x32::load_array_ref(simd, sums) + total).to_array();
            }
        }
        for &(row, sign) in rows {
            self.direct.iter_mut().zip(row.direct).for_each(|(sum, weight)| *sum += weight * i32::from(sign));
        }
    }
}

impl Bucket {
    fn read(file: &mut &[u8]) -> Result<Self> {
        let _hash = word(file)?;
        let layers = [Layer::read(file, WIDTH, 16)?, Layer::read(file, 32, 32)?, Layer::read(file, 32, 1)?];
        let weight = |pair: usize, place: usize| layers[0].weights[place / 2 * WIDTH + 2 * pair + place % 2];
        let by_pair = (0..WIDTH / 2).map(|pair| array::from_fn(|place| weight(pair, place).into())).collect();
        Ok(Self { by_pair, layers })
    }

    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, sides: [&Row; 2]) -> i32 {
        let (first, mut inputs) = (self.first_layer(simd, sides), [0; 32]);
        for (neuron, &sum) in first[..15].iter().enumerate() {
            inputs[neuron] = ((i64::from(sum).pow(2) >> 19).min(127)) as i16;
            inputs[15 + neuron] = activation(sum);
        }
        let mut second = [0; 32];
        for (neuron, value) in second.iter_mut().enumerate() {
            *value = activation(self.layers[1].sum(neuron, &inputs));
        }
        // The first layer's last neuron goes straight to the output.
        self.layers[2].sum(0, &second) + first[15] * (600 * 16) / (127 * 64)
    }

    /// Most of the products are zero, and are passed over.
    #[inline(always)]
    fn first_layer<S: Simd>(&self, simd: S, sides: [&Row; 2]) -> [i32; 16] {
        let (mut pairs, mut masks) = ([[0; 16]; WIDTH / 32], [0_u64; WIDTH / 128]);
        let (zero, one) = (i16x32::splat(simd, 0), i16x32::splat(simd, 127));
        for (side, row) in sides.into_iter().enumerate() {
            let (left, right) = row.neurons.as_chunks::<32>().0.split_at(WIDTH / 64);
            for (vector, (left, right)) in (side * WIDTH / 64..).zip(left.iter().zip(right)) {
                let left = i16x32::load_array_ref(simd, left).max(zero).min(one);
                let right = i16x32::load_array_ref(simd, right).max(zero).min(one);
                let products: i32x16<S> = ((left * right) >> 7).bitcast();
                masks[vector / 4] |= products.simd_gt(0).to_bitmask() << (16 * (vector % 4));
                pairs[vector] = products.to_array();
            }
        }
        let mut sums = i32x16::from_slice(simd, &self.layers[0].biases);
        for (first, mask) in (0..).step_by(64).zip(masks) {
            for pair in Bitboard(mask).into_iter().map(|bit| first + bit.index()) {
                let inputs: i16x32<S> = i32x16::splat(simd, pairs.as_flattened()[pair]).bitcast();
                sums += inputs.pairwise_dot_product(i16x32::load_array_ref(simd, &self.by_pair[pair]));
            }
        }
        sums.to_array()
    }
}

#[inline(always)]
fn activation(sum: i32) -> i16 {
    (sum >> 6).clamp(0, 127) as i16
}

impl Layer {
    fn read(file: &mut &[u8], inputs: usize, neurons: usize) -> Result<Self> {
        let biases = (0..neurons).map(|_| word(file)).collect::<io::Result<_>>()?;
        Ok(Self { biases, weights: take(file, inputs * neurons)?.iter().map(|&byte| byte as i8).collect() })
    }

    #[inline(always)]
    fn sum(&self, neuron: usize, inputs: &[i16; 32]) -> i32 {
        let terms = self.weights[32 * neuron..][..32].iter().zip(inputs);
        self.biases[neuron] + terms.map(|(&weight, &input)| i32::from(weight) * i32::from(input)).sum::<i32>()
    }
}

fn take<'a>(file: &mut &'a [u8], length: usize) -> io::Result<&'a [u8]> {
    file.split_off(..length).ok_or(io::ErrorKind::UnexpectedEof.into())
}

fn word(file: &mut &[u8]) -> io::Result<i32> {
    let mut bytes = [0; 4];
    file.read_exact(&mut bytes).map(|()| i32::from_le_bytes(bytes))
}

fn compressed(file: &mut &[u8], count: usize) -> Result<Vec<i32>> {
    ensure!(take(file, 17)? == b"COMPRESSED_LEB128", "its weights are not compressed as Stockfish's are");
    let length = word(file)?;
    let mut bytes = take(file, length as usize)?;
    let numbers = (0..count).map(|_| leb128::read::signed(&mut bytes).map(|number| number as i32));
    Ok(numbers.collect::<Result<_, _>>()?)
}
