//! A sparse sum of weights at about one byte a term.
//!
//! Each byte stands for a step forward through the weights and a multiple of the weight that it lands on.
//! A long step or a large multiple takes several bytes, so reading needs no branch.

use std::hint::select_unpredictable;

use super::parameters::Pair;

/// A weight's index and its multiple.
pub(super) type Term = (u32, i32);

/// What each byte stands for. A multiple is there twice, ready for both phases.
struct Tokens {
    steps: [usize; 256],
    multiples: [Pair; 256],
}

/// A sum is padded to whole groups of this many bytes, with at least one byte that marks its end. Many sums can
/// then be read in one unrolled loop, whose exit is the only branch.
const GROUP: usize = 4;
const END: u8 = u8::MAX;

/// The steps that fit in a byte with a multiple of 1 or -1.
const SHORT_STEPS: u32 = 64;
/// The other bytes each hold one octal digit, 1 to 7: of a multiple of either sign, or of a long step.
const MULTIPLES: u32 = 2 * SHORT_STEPS;
const MULTIPLE_DIGITS: u32 = 5;
const LONG_STEPS: u32 = MULTIPLES + 2 * 7 * MULTIPLE_DIGITS;
const STEP_DIGITS: u32 = 8;

static TOKENS: Tokens = {
    const fn digit_value(code: u32) -> u32 {
        (code % 7 + 1) << (3 * (code / 7 % STEP_DIGITS))
    }
    let (mut tokens, mut code) = (Tokens { steps: [0; 256], multiples: [[0.0; 2]; 256] }, 0);
    while code < LONG_STEPS + 7 * STEP_DIGITS {
        let sign = if code % 2 == 0 { 1.0 } else { -1.0 };
        let (step, multiple) = match code {
            0..MULTIPLES => (code / 2, sign),
            MULTIPLES..LONG_STEPS => (0, sign * digit_value((code - MULTIPLES) / 2) as f32),
            _ => (SHORT_STEPS * digit_value(code - LONG_STEPS), 0.0),
        };
        tokens.steps[code as usize] = step as usize;
        tokens.multiples[code as usize] = [multiple; 2];
        code += 1;
    }
    tokens
};

/// Encodes the sum of `terms`, which it sorts, and appends it to `bytes`. No weight may occur twice, and no multiple
/// may be zero. Multiples are clamped to 16 bits.
pub(super) fn write(terms: &mut [Term], bytes: &mut Vec<u8>) {
    terms.sort_unstable_by_key(|&(index, _)| index);
    let mut position = 0;
    for &mut (index, multiple) in terms {
        let (step, sign) = (index - position, u32::from(multiple < 0));
        position = index;
        for_each_digit(step / SHORT_STEPS, |digit| bytes.push((LONG_STEPS + digit) as u8));
        bytes.push((2 * (step % SHORT_STEPS) + sign) as u8);
        let rest = multiple.unsigned_abs().min(1 << (3 * MULTIPLE_DIGITS)) - 1;
        for_each_digit(rest, |digit| bytes.push((MULTIPLES + 2 * digit + sign) as u8));
    }
    bytes.resize((bytes.len() + 1).next_multiple_of(GROUP), END);
}

/// Some terms of one sum. A weight may come several times, or with a multiple of zero.
pub(super) struct Group {
    /// Which sum, counted from 0.
    pub(super) sum: usize,
    pub(super) is_last: bool,
    /// Each weight's index, with its multiple.
    pub(super) terms: [(usize, &'static Pair); GROUP],
}

/// Goes through sums that were written one after another.
#[inline(always)]
pub(super) fn read(bytes: &[u8], mut visit: impl FnMut(Group)) {
    let (mut sum, mut position) = (0, 0);
    for group in bytes.as_chunks::<GROUP>().0 {
        let terms = group.map(|byte| {
            position += TOKENS.steps[usize::from(byte)];
            (position, &TOKENS.multiples[usize::from(byte)])
        });
        let is_last = group[GROUP - 1] == END;
        visit(Group { sum, is_last, terms });
        sum += usize::from(is_last);
        position = select_unpredictable(is_last, 0, position);
    }
}

/// Calls `take` with a code for each octal digit that is not zero.
#[inline]
fn for_each_digit(mut number: u32, mut take: impl FnMut(u32)) {
    while number > 0 {
        let place = number.trailing_zeros() / 3;
        take(7 * place + (number >> (3 * place) & 7) - 1);
        number &= !(7 << (3 * place));
    }
}
