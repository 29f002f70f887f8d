//! The checksum in a table's last 16 bytes.
//!
//! The rest of the file is cut into chunks of 16 MiB. Each is hashed with CityHashCrc256, and those hashes together
//! with CityHashCrc128, both of CityHash 1.0.3. No crate has that version's CRC variants, so they are written here.

const CHUNK_BYTES: usize = 1 << 24;

/// The checksum of a table without its last 16 bytes. It calls `goes_on` before each chunk, and returns `None` if that
/// is false.
pub(crate) fn checksum(body: &[u8], goes_on: impl Fn() -> bool) -> Option<[u8; 16]> {
    /// CityHashCrc128 is the plain CityHash128 up to this length.
    const LONGEST_PLAIN: usize = 900;
    let mut hashes = Vec::new();
    for chunk in body.chunks(CHUNK_BYTES) {
        hashes.extend(goes_on().then(|| city_hash_crc_256(chunk))?.into_iter().flat_map(u64::to_le_bytes));
    }
    let hash = if hashes.len() <= LONGEST_PLAIN {
        // The crate puts the first word in the upper half.
        cityhash_rs::cityhash_103_128(&hashes).rotate_left(64)
    } else {
        let [.., first, second] = city_hash_crc_256(&hashes);
        u128::from(first) | u128::from(second) << 64
    };
    Some(hash.to_le_bytes())
}

const PRIME: u64 = 0xc3a5_c85c_97cb_3127;
/// A round takes five words, and a block is six rounds.
const ROUND_BYTES: usize = 40;
const BLOCK_BYTES: usize = 6 * ROUND_BYTES;

fn city_hash_crc_256(bytes: &[u8]) -> [u64; 4] {
    if bytes.len() >= BLOCK_BYTES {
        return hash_blocks(bytes, 0);
    }
    let mut padded = [0; BLOCK_BYTES];
    padded[..bytes.len()].copy_from_slice(bytes);
    hash_blocks(&padded, u64::from(!(bytes.len() as u32)))
}

/// Hashes a block or more.
fn hash_blocks(bytes: &[u8], seed: u64) -> [u64; 4] {
    let (words, length) = (bytes.as_chunks().0, bytes.len() as u64);
    let word = |index: usize| u64::from_le_bytes(words[index]);
    let second = word(12).wrapping_add(PRIME);
    let (third, fourth) = (mix(second, length), word(15).wrapping_mul(PRIME).wrapping_add(length));
    let first_and_last = [word(7).wrapping_add(PRIME), word(23).wrapping_add(seed)];
    let mut state = State {
        lanes: [first_and_last[0], second, third, fourth, first_and_last[1], third.wrapping_add(fourth)],
        crcs: [seed as u32, 0, 0, 0, 0],
    };

    let (blocks, rest) = bytes.as_chunks::<BLOCK_BYTES>();
    for pair in blocks.as_flattened().as_chunks::<ROUND_BYTES>().0.as_chunks::<2>().0 {
        state.round(&pair[0], 1, 1);
        state.round(&pair[1], PRIME, 0);
    }
    // A final partial round is filled up with the bytes that precede it.
    let (rounds, rest) = rest.as_chunks();
    for round in rounds.iter().chain(bytes.last_chunk().filter(|_| !rest.is_empty())) {
        state.round(round, PRIME, 0);
    }
    state.finish(third, fourth)
}

struct State {
    lanes: [u64; 6],
    /// A running CRC of each lane but the last.
    crcs: [u32; 5],
}

impl State {
    /// Each lane takes the next one, rotated and multiplied, and a word of the input.
    #[inline(always)]
    fn round(&mut self, input: &[u8; ROUND_BYTES], multiplier: u64, twist: u32) {
        const ROTATIONS: [u32; 5] = [41, 27, 41, 33, 25];
        let (oldest, words) = (self.lanes[0], input.as_chunks().0);
        for lane in 0..5 {
            let next = self.lanes[lane + 1].rotate_right(ROTATIONS[lane] ^ twist).wrapping_mul(multiplier);
            self.lanes[lane] = next.wrapping_add(u64::from_le_bytes(words[lane]));
            self.crcs[lane] = crc32c(self.crcs[lane], self.lanes[lane]);
        }
        self.lanes[5] = oldest;
    }

    /// Finalises the hash, with CityHash's own variable names. `third` and `fourth` are the initial values of those two
    /// lanes.
    fn finish(self, third: u64, fourth: u64) -> [u64; 4] {
        let sum = |terms: &[u64]| terms.iter().copied().fold(0, u64::wrapping_add);
        let scramble = |value: u64| shift_mix(value.wrapping_mul(PRIME)).wrapping_mul(PRIME);
        let ([a, b, c, d, e, t], [f, g, h, i, j]) = (self.lanes, self.crcs.map(u64::from));
        let (h, j) = (g << 32 | h, i << 32 | j);
        let (a, b, c, d) = (mix(a, j), sum(&[b, h]), sum(&[mix(c, f), i]), mix(d, sum(&[e, third])));
        let (i, j) = (sum(&[i, mix(h, t)]), sum(&[j, e]));
        let (e, f, g) = (sum(&[mix(a, d), j]), sum(&[mix(b, c), a]), sum(&[mix(j, i), c]));

        let mut hash = [sum(&[e, f, g, h]), 0, 0, 0];
        let a = sum(&[scramble(sum(&[a, g])), b]);
        hash[1] = sum(&[fourth, a, hash[0]]);
        let a = sum(&[scramble(a), c]);
        hash[2] = sum(&[a, hash[1]]);
        hash[3] = sum(&[scramble(sum(&[a, e])), hash[2]]);
        hash
    }
}

fn mix(first: u64, second: u64) -> u64 {
    const MULTIPLIER: u64 = 0x9ddf_ea08_eb38_2d69;
    let step = |value: u64| shift_mix(value.wrapping_mul(MULTIPLIER));
    step(second ^ step(first ^ second)).wrapping_mul(MULTIPLIER)
}

fn shift_mix(value: u64) -> u64 {
    value ^ value >> 47
}

/// Adds a word to a CRC-32C, with no inversion at either end. Calling a CRC crate for each word would be far slower.
#[inline(always)]
fn crc32c(crc: u32, word: u64) -> u32 {
    const POLYNOMIAL: u32 = 0x82f6_3b78;
    /// Each byte value's contribution to the CRC, for each position in the word.
    static TABLES: [[u32; 256]; 8] = {
        let (mut tables, mut byte) = ([[0; 256]; 8], 0);
        while byte < 256 {
            let (mut crc, mut bit) = (byte as u32, 0);
            while bit < 64 {
                crc = (crc >> 1) ^ ((crc & 1) * POLYNOMIAL);
                tables[7 - bit / 8][byte] = crc;
                bit += 1;
            }
            byte += 1;
        }
        tables
    };
    let word = word ^ u64::from(crc);
    (0..8).fold(0, |crc, place| crc ^ TABLES[place][usize::from((word >> (8 * place)) as u8)])
}
