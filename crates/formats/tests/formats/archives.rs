//! Packed files.

use std::io::{self, Cursor, Read, Write};

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use tabia_formats::{AnyReader, Cause, Input, MAX_LINE_BYTES};

use crate::encodings::utf16;

const GAME: &str = "[White \"Réti\"]\n\n1. Nf3 d5 2. c4 1-0";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, CompressionLevel::Fastest)
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn unpacked(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    Input::new(Cursor::new(bytes))?.read_to_end(&mut contents).map(|_| contents)
}

#[test]
fn a_packed_file_gives_its_contents_and_so_do_two_that_were_joined() {
    let text = GAME.repeat(5000).into_bytes();
    for pack in [gzip, bzip2, zstd] {
        assert_eq!(unpacked(pack(&text)).unwrap(), text);
        assert_eq!(unpacked([pack(b"ab"), pack(b""), pack(b"c")].concat()).unwrap(), b"abc");
    }
    let notes = [0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 7];
    assert_eq!(unpacked([&notes[..], &zstd(b"a"), &notes, &zstd(b"b")].concat()).unwrap(), b"ab");
}

#[test]
fn the_files_of_a_tar_follow_one_another_however_each_was_saved() {
    let archive = tar(&[
        ("1.pgn.bz2", &bzip2(GAME.as_bytes())),
        ("games/._2.pgn", b"\0\x05\x16\x07"),
        ("games/2.PGN", &utf16(GAME, u16::to_le_bytes)),
        ("3.pgn.zst", &zstd(GAME.as_bytes())),
    ]);
    for bytes in [gzip(&archive), archive] {
        assert_eq!(unpacked(bytes).unwrap(), format!("{GAME}\n").repeat(3).as_bytes());
    }
}

#[test]
fn training_data_is_not_taken_for_text_or_for_gzip() {
    let record = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0x10, 0x13, 0x42];
    assert_eq!(unpacked(record.into()).unwrap(), record);
    assert_eq!(unpacked(tar(&[("a.bin", b"\xff\xfe\0"), ("b.bin", b"\x01")])).unwrap(), b"\xff\xfe\0\x01");
}

#[test]
fn a_file_that_is_cut_short_or_damaged_never_passes_for_whole() {
    let text = GAME.repeat(40).into_bytes();
    for bytes in [gzip(&text), bzip2(&text), zstd(&text)] {
        assert!((12..bytes.len()).all(|length| unpacked(bytes[..length].into()).is_err()));
        for index in 12..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 4;
            assert!(unpacked(damaged).ok().is_none_or(|contents| contents == text));
        }
    }
    let error = unpacked(tar(&[("a.pgn", &text)])[..700].into()).unwrap_err();
    assert!(error.to_string().contains("\"a.pgn\": the file is cut short"), "{error}");
}

#[test]
fn the_limits_hold_for_what_is_unpacked() {
    let line = gzip(&vec![b'x'; MAX_LINE_BYTES + 1]);
    let error = AnyReader::new(Input::new(Cursor::new(line)).unwrap()).unwrap_err();
    assert!(matches!(error.cause(), Cause::LineTooLong));
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::GNULongName);
    header.set_size(1 << 40);
    header.set_cksum();
    let mut endless_name =
        Input::new(Cursor::new(header.as_bytes().to_vec()).chain(io::repeat(b'a'))).unwrap();
    assert!(endless_name.read(&mut [0]).unwrap_err().to_string().contains("limit of 16 MiB"));
    let nested = (0..5).fold(GAME.into(), |bytes: Vec<u8>, _| gzip(&bytes));
    assert!(unpacked(nested).unwrap_err().to_string().contains("more than the limit of 4"));
}

#[test]
fn the_extension_is_that_of_the_contents() {
    for (name, extension) in
        [("a.PGN.gz", Some("pgn")), ("7.pgn.tar", Some("pgn")), ("pgn.gz", None), ("a.b/c", None)]
    {
        assert_eq!(Input::new(io::empty()).unwrap().named(name).extension(), extension);
    }
}
