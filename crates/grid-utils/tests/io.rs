//! Reading and printing, checked against the standard library on seeded random text.

use fastrand::Rng;
use grid_utils::{
    Cell, Count, Dir, Grid, Input, Int, Legend, Matrix, Moves, OneOf, Pos, Pos1, Print, Size,
};
use proconio::source::{line::LineSource, Source};
use proconio::{input, read_value};
use std::io::{self, BufReader, Read};
use std::panic::{catch_unwind, UnwindSafe};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tile {
    Free,
    Wall,
    Key,
    Door,
}

impl Legend for Tile {
    const LEGEND: &'static [(u8, Tile)] =
        &[(b'.', Tile::Free), (b'X', Tile::Wall), (b'a', Tile::Key), (b'A', Tile::Door)];
}

fn rejection<T>(read: impl FnOnce() -> T + UnwindSafe) -> String {
    let payload = catch_unwind(read).err().expect("the input was accepted");
    *payload.downcast().unwrap()
}

/// The message, which must be the same under `input!` and `read!`.
macro_rules! rejection {
    ($text:expr, $($kind:tt)+) => {
        {
            let by_input = rejection(|| read_value!(from LineSource::from($text), $($kind)+));
            let by_read = rejection(|| {
                grid_utils::read!(from &mut Input::from($text), _: $($kind)+);
            });
            assert_eq!(by_input, by_read);
            by_input
        }
    };
}

#[test]
fn tokens_do_not_depend_on_spacing_or_on_where_reads_end() {
    let gaps = [" ", "\n", "\r\n", "\t", "\n\n  ", "\u{feff}", "\u{a0}", "\u{1a}", &" ".repeat(70)];
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let mut token = |_| {
            let longest = 1 << rng.u8(..9);
            let letters = rng.usize(1..=6);
            (0..rng.usize(1..=longest))
                .map(|_| ['!', 'a', '7', '~', 'ñ', '語'][rng.usize(..letters)])
                .collect()
        };
        let tokens: Vec<String> = (0..seed % 12).map(&mut token).collect();
        let mut text = String::from(["", "\u{feff}"][rng.usize(..2)]);
        for (i, token) in tokens.iter().enumerate() {
            let is_bare_end = i + 1 == tokens.len() && rng.bool();
            text.extend([
                token.as_str(),
                if is_bare_end { "" } else { gaps[rng.usize(..gaps.len())] },
            ]);
        }
        let mut input = Input::new(BufReader::with_capacity(1 << rng.u8(..11), text.as_bytes()));
        for token in &tokens {
            assert!(rng.bool() || input.has_more());
            assert_eq!(input.next_token(), Some(token.as_str()), "{text:?}");
        }
        assert_eq!(input.next_token(), None);
        assert!(input.is_empty());
    }
}

#[test]
fn a_whole_token_is_given_without_reading_further() {
    struct NotSentYet;
    impl Read for NotSentYet {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this would wait for ever")
        }
    }
    for line in ["top 12\n", "\u{feff}top 12\r\n", "\n top\t12 "] {
        let input = Input::new(BufReader::new(line.as_bytes().chain(NotSentYet)));
        input! { from input, side: String, depth: Count }
        assert_eq!((side.as_str(), depth), ("top", 12));
    }
}

#[test]
fn what_is_not_text_is_rejected_after_the_tokens_before_it() {
    for bytes in [&b"ok 1\xff2 3"[..], b"ok 1\x002\x00"] {
        let mut input = Input::new(bytes);
        assert_eq!(input.next_token(), Some("ok"));
        assert_eq!(rejection(move || input.next_token().is_some()), "the input is not UTF-8 text");
    }
}

#[test]
fn numbers_are_read_as_parse_reads_them() {
    let symbols = || ["", "0", "1", "9", "-", "+", "/", ":", "a"].into_iter();
    for word in symbols()
        .flat_map(|a| symbols().flat_map(move |b| symbols().map(move |c| [a, b, c].concat())))
    {
        let text = format!("0 {word}");
        let read = catch_unwind(|| read_value!(from LineSource::from(&*text), Pos).col);
        assert_eq!(read.ok(), word.parse().ok(), "{word:?}");
    }
}

#[test]
fn a_grid_of_any_shape_round_trips_and_any_bad_cell_is_named() {
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let widest = 1 << rng.u8(..9);
        let size = Size::new(rng.usize(1..14), rng.usize(1..=widest));
        let grid = Grid::from_fn(size, |_| Tile::LEGEND[rng.usize(..4)].1);
        let read =
            |rows: String| read_value!(from Input::from(&*rows), with Grid::<Tile>::sized(size));
        assert_eq!(read(grid.to_string()), grid);
        assert_eq!(read(grid.to_string().replace('X', "x")), grid);

        let mut spoilt = grid.map(|tile| tile.to_byte());
        spoilt.cells_mut()[rng.usize(..size.area())] = b'#';
        assert!(
            rejection(|| read(spoilt.to_string())).starts_with("expected a cell in place of '#'")
        );
    }
}

#[test]
fn moves_of_any_length_are_read_in_either_case() {
    let rng = &mut Rng::with_seed(1);
    for length in 1..100 {
        let picks: Vec<_> = (0..length).map(|_| rng.usize(..8)).collect();
        let word: String = picks.iter().map(|&pick| &"UDLRudlr"[pick..=pick]).collect();
        let moves = read_value!(from Input::from(&*word), with Moves::exactly(length));
        assert!(moves.iter().eq(picks.iter().map(|pick| &Dir::ALL[pick % 4])));
        assert!((&moves).into_iter().copied().eq(moves.clone()));
        let spoilt = word + "?";
        assert!(rejection!(&*spoilt, Moves).starts_with("expected a move in place of '?'"));
    }
    assert!(read_value!(from Input::from(""), with Moves::exactly(0)).is_empty());
}

#[test]
fn a_rejection_names_the_cause_and_the_token() {
    let long = "9".repeat(50);
    for (message, expected) in [
        (rejection!("2 2 ..", Grid<Tile>), "expected a row, but the input ended"),
        (rejection!("3 1 ? ..", Grid<Tile>), "expected a cell in place of '?', found \"?\""),
        (rejection!("1 2 ...", Grid<Tile>), "expected a word of 2 cell(s), found \"...\""),
        (rejection!("1 2 .é", Grid<char>), "expected a cell in place of 'é', found \".é\""),
        (rejection!("1 2 é", Grid<char>), "expected a cell in place of 'é', found \"é\""),
        (rejection!("99999999999 9", Grid<u8>), "a 99999999999 x 9 grid has over 2^30 cells"),
        (rejection!("1 0", Pos1), "position 1 0 must count from 1"),
        (
            rejection!("1 3", with Pos1::within(Size::new(3, 2))),
            "position 1 3 is outside the 3 x 2 grid",
        ),
        (rejection!("UD", with Moves::exactly(3)), "expected a word of 3 move(s), found \"UD\""),
        (rejection!("c", with OneOf(&["a", "b"])), "expected one of [\"a\", \"b\"], found \"c\""),
        (rejection!(&*long, Count), &format!("expected a count, found \"{}\"...", &long[..40])),
        (rejection(|| Input::from(" x").finish()), "expected the end of the input, found \"x\""),
    ] {
        assert_eq!(message, expected);
    }
}

#[test]
fn input_skips_a_byte_order_mark_before_each_of_our_types() {
    macro_rules! same {
        ($text:literal, $($kind:tt)+) => {
            let read = |text: &str| format!("{:?}", read_value!(from LineSource::from(text), $($kind)+));
            for start in ["\u{feff}", "\u{feff}\r\n "] {
                assert_eq!(read(&format!("{start}{}", $text)), read($text));
            }
        };
    }
    same!("-1 2 3 4 5 6 7 8", (Int, Count, Size, Pos));
    same!("2", Count);
    same!("1 2", Size);
    same!("1 2", Pos);
    same!("1 2", Pos1);
    same!("1 2", with Pos1::within(Size::new(2, 2)));
    same!("1 2 ab", Grid<u8>);
    same!("ab cd", with Grid::<char>::of(2, 2));
    same!("1 2 3 4", Matrix<i64>);
    same!("1 2", with Matrix::<f64>::of(2, 1));
    same!("UD", Moves);
    same!("UD", with Moves::exactly(2));
    same!("NS", with Moves::spelt("NSWE"));
    same!("b", with OneOf(&["a", "b"]));
    assert_eq!(read_value!(from LineSource::from("\u{feff}U"), Dir), Dir::Up);
}

#[test]
fn print_agrees_with_display() {
    fn check(value: impl Print + ToString) {
        let mut bytes = b"before ".to_vec();
        value.print(&mut bytes);
        assert_eq!(String::from_utf8(bytes).unwrap(), format!("before {}", value.to_string()));
    }
    let rng = &mut Rng::with_seed(1);
    (0..20_000).for_each(check);
    (0..20).map(|digits| 10u64.pow(digits)).flat_map(|ten| [ten - 1, ten, ten + 1]).for_each(check);
    (0..100_000).map(|_| rng.i64(..) >> rng.u8(..64)).for_each(check);
    check(i64::MIN);
    check(u64::MAX);
    check(Pos::new(-1, 20));
    check('ñ');
    check(format_args!("{:.2}", 0.5));
}

#[test]
fn integers_are_read_as_the_standard_library_reads_them() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..3000 {
        let mut word: Vec<_> = (0..rng.usize(1..22)).map(|_| rng.digit(10)).collect();
        if rng.bool() {
            let at = rng.usize(..word.len()) * rng.usize(..2);
            word[at] = rng.choice(['-', '+', '/', ':', 'a', 'é']).unwrap();
        }
        let word = String::from_iter(word);
        match word.parse::<i64>() {
            Ok(value) => assert_eq!(read_value!(from LineSource::from(&*word), Int), value),
            Err(_) => assert!(rejection!(&*word, Int).starts_with("expected an integer")),
        }
    }
}

#[test]
fn matrices_and_other_spellings_of_directions_are_read() {
    input! {
        from Input::from("2 2  1 -2 3 4  0.5 1.5  ^V<>  nswe  e"),
        numbers: Matrix<Int>,
        floats: with Matrix::<f64>::sized(Size::new(1, 2)),
        arrows: with Moves::spelt("^v<>"),
        compass: with Moves::spelt("NSWE"),
        east: Dir,
    }
    assert_eq!(
        (numbers, floats),
        (Grid::from_rows([[1, -2], [3, 4]]), Grid::from_rows([[0.5, 1.5]]))
    );
    assert_eq!(format!("{arrows} {compass} {east}"), "UDLR UDLR R");
    assert_eq!(
        "v<x".chars().map(Dir::try_from).collect::<Vec<_>>(),
        [Ok(Dir::Down), Ok(Dir::Left), Err('x')]
    );
    assert_eq!(
        rejection!("NU", with Moves::spelt("NSWE")),
        "expected moves over NSWE, found \"NU\""
    );
}
