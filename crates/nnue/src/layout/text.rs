//! Reading and writing a layout's words.

use std::fmt;
use std::iter::{self, Peekable};
use std::ops::RangeInclusive;
use std::str::{FromStr, SplitWhitespace};

use tabia_board::Square;

use super::other_inputs::{MAX_NAME, OtherInputs, OwnInputs};
use super::{Activation, Layout, Number, Tensor};
use crate::inputs::{MAX_FEATURES, Mirror, PieceSquares};

const MAX_LENGTH: usize = 4096;
const SEPARATORS: [char; 11] = [',', ';', ':', '=', '*', '/', '[', ']', '(', ')', '\u{feff}'];
const REPEAT: &str = "...";
const ORDERS: [&str; 2] = ["untransposed", "transposed"];

/// Why a text is not a [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseLayoutError(String);

fn refuse<T>(cause: impl fmt::Display) -> Result<T, ParseLayoutError> {
    Err(ParseLayoutError(cause.to_string()))
}

struct Words<'a>(Peekable<SplitWhitespace<'a>>);

impl Words<'_> {
    /// The next word, if `read` accepts it.
    fn take<T>(&mut self, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        read(self.0.peek()?).inspect(|_| _ = self.0.next())
    }

    fn numbers(&mut self, key: &str, range: RangeInclusive<usize>) -> Result<Vec<usize>, ParseLayoutError> {
        let numbers: Vec<_> = iter::from_fn(|| self.take(|word| word.parse().ok())).collect();
        if numbers.is_empty() || !numbers.iter().all(|number| range.contains(number)) {
            return refuse(format_args!(
                "{key} takes whole numbers from {} to {}",
                range.start(),
                range.end()
            ));
        }
        Ok(numbers)
    }

    fn number(&mut self, key: &str, most: usize) -> Result<usize, ParseLayoutError> {
        match self.numbers(key, 1..=most)?[..] {
            [number] => Ok(number),
            _ => refuse(format_args!("{key} takes one number")),
        }
    }

    fn own_inputs(&mut self, key: &str) -> Result<OwnInputs, ParseLayoutError> {
        let is_plain = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let Some(name) = self.0.next_if(|name| is_plain(name) && name.len() <= MAX_NAME) else {
            return refuse(format_args!(
                "{key} takes a name and a number of features, as in {key}=pawns*128"
            ));
        };
        Ok(OwnInputs { name: name.to_owned(), count: self.number(key, MAX_FEATURES)?, code: None })
    }

    fn activation(&mut self, key: &str) -> Result<Activation, ParseLayoutError> {
        self.take(activation).map_or_else(|| refuse(format_args!("{key} is screlu, crelu or relu")), Ok)
    }
}

fn activation(word: &str) -> Option<Activation> {
    Activation::ALL.into_iter().find(|activation| activation.name() == word)
}

/// The layer and the part that a name such as `l1w` stands for.
fn tensor_place(word: &str) -> Option<(usize, usize)> {
    let &[b'l', layer @ b'0'..=b'9', part @ (b'w' | b'b')] = word.as_bytes() else { return None };
    Some((usize::from(layer - b'0'), usize::from(part == b'b')))
}

/// A layout that is being parsed, with the settings that cannot be applied until all the words have been read.
#[derive(Default)]
struct Draft {
    layout: Layout,
    activation: Option<Activation>,
    /// The map of king buckets, and whether its last number repeats.
    king_map: Option<(Vec<usize>, bool)>,
    tensors: Vec<Storage>,
}

struct Storage {
    place: (usize, usize),
    number: Option<Number>,
    scale: Option<u32>,
    is_transposed: Option<bool>,
}

impl FromStr for Layout {
    type Err = ParseLayoutError;

    fn from_str(text: &str) -> Result<Self, ParseLayoutError> {
        if text.len() > MAX_LENGTH {
            return refuse(format_args!("a layout has at most {MAX_LENGTH} bytes"));
        }
        let text = text.to_lowercase().replace(SEPARATORS, " ").replace('_', "-").replace('…', REPEAT);
        let text = text.replace(REPEAT, " ... ");
        let (mut words, mut draft) = (Words(text.split_whitespace().peekable()), Draft::default());
        let mut said = Vec::new();
        while words.0.peek().is_some() {
            // An activation's name may appear alone, as well as after the key `activation`.
            let key = words.0.next_if(|word| activation(word).is_none()).unwrap_or("activation");
            if said.contains(&key) {
                return refuse(format_args!("{key} is given twice"));
            }
            said.push(key);
            draft.read(key, &mut words)?;
        }
        draft.finish()
    }
}

impl Draft {
    fn read(&mut self, key: &str, words: &mut Words<'_>) -> Result<(), ParseLayoutError> {
        const MOST: usize = i16::MAX as usize;
        let layout = &mut self.layout;
        match key {
            "width" => layout.width = Some(words.number(key, super::MAX_WIDTH)?),
            "activation" => self.activation = Some(words.activation(key)?),
            "pairwise" => layout.is_pairwise = true,
            "king-buckets" => {
                let map = words.numbers(key, 0..=Square::COUNT - 1)?;
                self.king_map = Some((map, words.0.next_if_eq(&REPEAT).is_some()));
            }
            "mirrored" => {
                let files = words.0.next_if(|word| ["a-d", "e-h"].contains(word));
                layout.squares.mirror =
                    if files == Some("a-d") { Mirror::QueenSide } else { Mirror::KingSide };
            }
            "threats" | "inputs" | "extra-inputs" if layout.other.is_some() => {
                return refuse("a layout has one of threats, inputs and extra-inputs at most");
            }
            "threats" => layout.other = Some(OtherInputs::Threats),
            "inputs" | "extra-inputs" => {
                layout.has_piece_squares = key != "inputs";
                layout.other = Some(OtherInputs::Own(words.own_inputs(key)?));
            }
            "output-buckets" => layout.output_buckets = words.number(key, 32)?,
            "layers" => layout.layers = words.numbers(key, 1..=Layout::MAX_LAYER_SIZE)?,
            "layer-activation" => layout.layer_activation = words.activation(key)?,
            "qa" => layout.qa = words.number(key, MOST)? as i16,
            "qb" => layout.qb = words.number(key, MOST)? as i16,
            "scale" => layout.scale = words.number(key, MOST)? as i16,
            _ if ORDERS.contains(&key) => return refuse(format_args!("say what is {key}, as in l1w={key}")),
            _ => match tensor_place(key) {
                Some(place) => self.tensors.push(Storage::read(place, key, words)?),
                None => {
                    return refuse(format_args!(
                        "a layout has no word {key:?}: it has width, screlu, crelu, relu, pairwise, king-buckets, \
                         mirrored, threats, inputs, extra-inputs, output-buckets, layers, layer-activation, qa, qb, \
                         scale, and tensors such as l1w"
                    ));
                }
            },
        }
        Ok(())
    }

    fn finish(self) -> Result<Layout, ParseLayoutError> {
        let mut layout = self.layout;
        let usual = if layout.is_pairwise { Activation::ClippedRelu } else { layout.activation };
        layout.activation = self.activation.unwrap_or(usual);
        if layout.is_pairwise && layout.activation != usual {
            return refuse("pairwise goes with crelu");
        } else if layout.is_pairwise && layout.width.is_some_and(|width| width % 2 == 1) {
            return refuse("pairwise needs an even width");
        } else if layout.layers.len() > Layout::MAX_LAYERS {
            return refuse(format_args!("layers takes at most {} numbers", Layout::MAX_LAYERS));
        } else if layout.layers.last() == Some(&1) {
            return refuse("layers are those before the output: leave out the last 1");
        }
        if let Some((map, repeats)) = self.king_map {
            layout.squares.king_map = king_map(&map, repeats, layout.squares.mirror != Mirror::Never)?;
        }
        if !layout.has_piece_squares && layout.squares != PieceSquares::default() {
            return refuse("king-buckets and mirrored are for the piece-squares, which extra-inputs keeps");
        }
        layout.tensors = Tensor::defaults(layout.layers.len());
        self.tensors.into_iter().try_for_each(|storage| storage.apply(&mut layout.tensors))?;
        Ok(layout)
    }
}

fn king_map(
    map: &[usize],
    repeats: bool,
    is_mirrored: bool,
) -> Result<[u8; Square::COUNT], ParseLayoutError> {
    let is_half = is_mirrored && map.len() <= Square::COUNT / 2;
    let wanted = if is_half { Square::COUNT / 2 } else { Square::COUNT };
    if map.len() > wanted || (map.len() < wanted && !repeats) {
        return refuse(format_args!(
            "king-buckets is a map of 64 numbers, or of 32 with the word mirrored, and has {}: \
             end a shorter one with {REPEAT} to repeat its last number",
            map.len()
        ));
    }
    Ok(std::array::from_fn(|square| {
        let (rank, file) = (square / 8, square % 8);
        let index = if is_half { 4 * rank + file.min(7 - file) } else { square };
        map[index.min(map.len() - 1)] as u8
    }))
}

impl Storage {
    fn read(place: (usize, usize), name: &str, words: &mut Words<'_>) -> Result<Self, ParseLayoutError> {
        let number = words.take(|word| Number::ALL.into_iter().find(|number| number.name() == word));
        let scale = words.take(|word| word.parse().ok().filter(|&scale| scale > 0));
        let is_transposed = words.take(|word| Some(ORDERS.iter().position(|&order| order == word)? == 1));
        if number.is_none() && scale.is_none() && is_transposed.is_none() {
            return refuse(format_args!("{name} takes i8, i16, i32 or f32, then a scale, then an order"));
        }
        Ok(Self { place, number, scale, is_transposed })
    }

    fn apply(self, tensors: &mut [[Tensor; 2]]) -> Result<(), ParseLayoutError> {
        let (layer, part) = self.place;
        let name = Tensor::name(layer, part);
        let Some(tensor) = tensors.get_mut(layer).map(|parts| &mut parts[part]) else {
            return refuse(format_args!("there is no {name} without more layers"));
        };
        tensor.number = self.number.unwrap_or(tensor.number);
        tensor.scale = self.scale;
        // Biases have only one order.
        tensor.is_transposed = part == 0 && self.is_transposed.unwrap_or(tensor.is_transposed);
        match (self.place, self.scale) {
            ((0 | 1, 0), Some(_)) => {
                refuse(format_args!("give the scale of {name} as {}", ["qa", "qb"][layer]))
            }
            ((2.., _), None) if tensor.number != Number::F32 => {
                refuse(format_args!("{name} needs its scale, as in {name}={}*64", tensor.number.name()))
            }
            _ => Ok(()),
        }
    }
}

/// Writes only the activation and the settings that differ from the default.
impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usual = Self::default();
        self.width.iter().try_for_each(|width| write!(formatter, "width={width} "))?;
        formatter.write_str(if self.is_pairwise { "pairwise" } else { self.activation.name() })?;
        if self.squares.king_map != usual.squares.king_map {
            write!(formatter, " king-buckets={}", self.king_map_text())?;
        }
        formatter.write_str(match self.squares.mirror {
            Mirror::Never => "",
            Mirror::KingSide => " mirrored",
            Mirror::QueenSide => " mirrored=a-d",
        })?;
        match &self.other {
            None => {}
            Some(OtherInputs::Threats) => formatter.write_str(" threats")?,
            Some(OtherInputs::Own(own)) if self.has_piece_squares => {
                write!(formatter, " extra-inputs={own}")?
            }
            Some(OtherInputs::Own(own)) => write!(formatter, " inputs={own}")?,
        }
        if self.output_buckets != usual.output_buckets {
            write!(formatter, " output-buckets={}", self.output_buckets)?;
        }
        if !self.layers.is_empty() {
            write!(formatter, " layers={}", spaced(&self.layers))?;
        }
        if self.layer_activation != usual.layer_activation {
            write!(formatter, " layer-activation={}", self.layer_activation.name())?;
        }
        let scales =
            [("qa", self.qa, usual.qa), ("qb", self.qb, usual.qb), ("scale", self.scale, usual.scale)];
        for (key, value, _) in scales.into_iter().filter(|(_, value, usual)| value != usual) {
            write!(formatter, " {key}={value}")?;
        }
        let tensors = self.tensors.as_flattened().iter().zip(Tensor::defaults(self.layers.len()).concat());
        for (index, (tensor, usual)) in tensors.enumerate().filter(|(_, (tensor, usual))| *tensor != usual) {
            write!(formatter, " {}={}", Tensor::name(index / 2, index % 2), tensor.number.name())?;
            tensor.scale.iter().try_for_each(|scale| write!(formatter, "*{scale}"))?;
            if tensor.is_transposed != usual.is_transposed {
                write!(formatter, ":{}", ORDERS[usize::from(tensor.is_transposed)])?;
            }
        }
        Ok(())
    }
}

impl Layout {
    fn king_map_text(&self) -> String {
        let (king_map, is_mirrored) = (&self.squares.king_map, self.squares.mirror != Mirror::Never);
        let ranks = king_map.as_chunks::<8>().0;
        let is_symmetric = ranks.iter().all(|rank| rank.iter().eq(rank.iter().rev()));
        if is_mirrored && !is_symmetric {
            // The map is written in full, since a shortened one would be read as a map of half the board.
            return spaced(king_map);
        }
        let files = if is_mirrored { 4 } else { 8 };
        let map: Vec<u8> = ranks.iter().flat_map(|rank| &rank[..files]).copied().collect();
        let repeated = map.iter().rev().take_while(|&bucket| Some(bucket) == map.last()).count() - 1;
        spaced(&map[..map.len() - repeated]) + if repeated > 0 { REPEAT } else { "" }
    }
}

fn spaced(numbers: &[impl ToString]) -> String {
    Vec::from_iter(numbers.iter().map(ToString::to_string)).join(" ")
}
