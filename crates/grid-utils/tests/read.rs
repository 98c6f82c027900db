//! The forms that `read!` has, and what it leaves of standard input.

use fastrand::Rng;
use grid_utils::*;
use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

#[test]
fn every_form_nests_as_in_proconio() {
    let text = "2 3  7 1 a 8 2 b  ab cd  xy  1 2 3  2 5 6  1 1 9 1 1 8  pop push 12 34";
    read!(from &mut Input::from(text),
        (n, mut m): (usize, i64), rows: [(u8, Usize1, Chars); n], square: Grid<char>[n, n], bytes: Bytes,
        line: Matrix<Int>[1, 3], counted: [i32], grids: [Grid<u8>; 2], words: [with OneOf(&["push", "pop"]); n],
        digits: [Grid<u8>[1, 2]; 2],
    );
    m += 1;
    assert_eq!((m, rows, bytes), (4, vec![(7, 0, vec!['a']), (8, 1, vec!['b'])], b"xy".to_vec()));
    assert_eq!(
        (square, line.cells(), counted),
        (Grid::from_text("ab\ncd"), &[1, 2, 3][..], vec![5, 6])
    );
    assert_eq!(
        (grids[1].cells(), words, digits[1].digits().cells()),
        (&b"8"[..], vec![1, 0], &[3, 4][..])
    );
}

#[test]
fn plain_integers_are_read_as_parse_reads_them() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..600 {
        let radix = if rng.u8(..8) == 0 { 1 } else { 10 };
        let digits: String = (0..rng.usize(..27)).map(|_| rng.digit(radix)).collect();
        let token = [
            ["", "", "-", "+"][rng.usize(..4)],
            &digits,
            ["", "", "", "x", ":", "/"][rng.usize(..6)],
        ]
        .concat();
        let text = format!("{token}{:40}", "");
        macro_rules! agree {
            ($($integer:ident),*) => {$(
                let quickly = || {
                    read!(from &mut Input::from(&*text), value: $integer);
                    value
                };
                assert_eq!(std::panic::catch_unwind(quickly).ok(), token.parse::<$integer>().ok(), "{token}");
            )*};
        }
        agree!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
    }
}

#[test]
fn grids_do_not_depend_on_their_spacing_or_on_where_reads_end() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let size = Size::new(rng.usize(1..14), rng.usize(1..20));
        let numbers = Grid::from_fn(size, |_| rng.i64(..) >> rng.u8(..64));
        let letters = Grid::from_fn(size, |_| rng.alphanumeric());
        let moves = Moves::from_iter((0..rng.usize(1..20)).map(|_| Dir::ALL[rng.usize(..4)]));
        let cells = numbers.cells().iter().map(|number| format!("{number}\n"));
        let rows = size.rows;
        let cols = size.cols;
        let cells = String::from_iter(cells);
        let text = format!("{rows} {cols}\n{cells}{letters}\n{moves}\n3 -4\n{:30}7", "");
        let gaps = &["\n", "\r\n", " \n", "\n\n", "\u{a0}"][rng.usize(..3)..][..rng.usize(1..=3)];
        let text =
            String::from_iter(text.split('\n').flat_map(|it| [it, gaps[rng.usize(..gaps.len())]]));
        let reader = BufReader::with_capacity(1 << rng.u8(..14), text.as_bytes());
        read!(from &mut Input::new(reader),
            a: Matrix<i64>, b: Grid<char>[rows, cols], c: Moves, d: Pos, e: Matrix<Usize1>[1, 1],
        );
        assert_eq!(
            (a, b, &*c, d, e.cells()),
            (numbers, letters, &*moves, Pos::new(3, -4), &[6][..])
        );
    }
}

#[test]
fn a_row_of_another_width_is_refused() {
    for rows in ["ab\nc\nde", "ab\ncde\nf", "a b\ncd", "ab\nc\0\nde", "ab\né\nde"] {
        let text = format!("3 2\n{rows}\n{:40}", "");
        let read = || {
            read!(from &mut Input::from(&*text), _: Grid<u8>);
        };
        assert!(std::panic::catch_unwind(read).is_err(), "{rows:?}");
    }
}

#[test]
fn spaces_at_the_end_of_a_row_do_not_widen_a_picture() {
    let clean = Grid::<char>::from_text("# #\n #");
    for text in ["# # \n #", "# #\n #   ", "# #\t\r\n # \r\n"] {
        assert_eq!(Grid::from_text(text), clean);
    }
    let unclear = std::panic::catch_unwind(|| Grid::<char>::from_text("# \n# ")).unwrap_err();
    assert!(unclear.downcast_ref::<String>().unwrap().starts_with("row 1 "));
}

#[test]
fn has_more_goes_over_blank_lines_only_once() {
    // At 400,000 lines, a quadratic loop would take hours.
    let text = "\n".repeat(400_000) + " x";
    let input = &mut Input::new(BufReader::new(text.as_bytes()));
    let mut lines = Vec::new();
    while input.has_more() {
        read!(from input, line: Line);
        lines.push(line);
    }
    assert_eq!((lines.len(), lines.concat()), (400_001, " x".into()));
}

#[test]
fn lines_do_not_depend_on_their_ends_or_on_where_reads_end() {
    let text = "\u{feff}3 \n  a é\n\nb  \n7 rest of it\n\n\n  #\n# \n \n\n.\n";
    for (end, capacity) in
        ["\n", "\r\n", "\r"].into_iter().flat_map(|end| (1..40).map(move |it| (end, it)))
    {
        let text = text.replace('\n', end);
        let input = &mut Input::new(BufReader::with_capacity(capacity, text.as_bytes()));
        read!(from input, n: usize);
        assert!(input.has_more());
        read!(from input, lines: [Line; n], _: u8, rest: Line);
        assert_eq!((lines.join("|"), &*rest), ("  a é||b  ".into(), "rest of it"));
        let mut pictures = Vec::new();
        while input.has_more() {
            read!(from input, picture: Picture<char>);
            pictures.push(picture.to_string());
        }
        assert_eq!(pictures, ["  #\n#  ", "."]);
    }
}

/// Starts this test again, in a process that runs `program`.
fn start_as_a_program(name: &str, program: fn()) -> Child {
    if std::env::var_os("AS_A_PROGRAM").is_some() {
        program();
        std::process::exit(0);
    }
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args([name, "--exact", "--nocapture"]).env("AS_A_PROGRAM", "1");
    test.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The stderr of `program`, with the text as its standard input.
fn as_a_program(name: &str, text: &str, program: fn()) -> String {
    let mut test = start_as_a_program(name, program);
    test.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    String::from_utf8(test.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn other_readers_find_exactly_the_rest() {
    let text = format!("5000\n{}end of line\n8\n9 10\n", "1234 ".repeat(5000));
    let said = as_a_program("other_readers_find_exactly_the_rest", &text, || {
        read!(numbers: [i64]);
        let line = io::stdin().lines().next().unwrap().unwrap();
        read!(eight: u8);
        proconio::input!(rest: [u8; 2]);
        eprintln!("{:?}", (numbers.iter().sum::<i64>(), line, eight, rest));
        read!(_: u8);
    });
    let error = "error: read! cannot come after input!";
    assert_eq!(said, format!("(6170000, \" end of line\", 8, [9, 10])\n{error}\n"));
}

#[test]
fn after_has_more_other_readers_start_at_the_next_token() {
    // Some of these gaps cross the end of std's buffer, and some do not.
    let text = String::from_iter((0..300).map(|gap| format!("1{} é 2\n", "\n".repeat(gap))));
    let said = as_a_program("after_has_more_other_readers_start_at_the_next_token", &text, || {
        let mut lines = BTreeSet::new();
        while has_more() {
            read!(_: u8);
            assert!(has_more());
            lines.insert(io::stdin().lines().next().unwrap().unwrap());
        }
        eprint!("{lines:?}");
    });
    assert_eq!(said, r#"{"é 2"}"#);
}

#[test]
fn a_line_after_another_readers_line_is_whole() {
    // The lengths move the end of std's buffer through every part of a group.
    let group = |n: usize| format!("{n}\n  a\n7\n\n8 \n\n{}\n b\n", "x".repeat(n % 97 + 1));
    let text = String::from_iter((0..3000).map(group));
    let said = as_a_program("a_line_after_another_readers_line_is_whole", &text, || {
        let skip_line = || io::stdin().read_line(&mut String::new()).unwrap();
        let mut groups = BTreeSet::new();
        for _ in 0..3000 {
            read!(_: usize);
            skip_line();
            read!(indented: Line, _: u8);
            skip_line();
            read!(blank: Line, _: u8);
            assert!(has_more());
            skip_line();
            read!(last: Line);
            groups.insert([indented, blank, last]);
        }
        eprint!("{groups:?}");
    });
    assert_eq!(said, r#"{["  a", "", " b"]}"#);
}

#[test]
fn has_more_forgets_its_blank_lines_when_the_input_arrives_line_by_line() {
    // Each line then starts at the same address, in std's buffer.
    let name = "has_more_forgets_its_blank_lines_when_the_input_arrives_line_by_line";
    let pairs = [["abc", "xyz"], ["..........a", "..........b"], ["abc", "abcd"]];
    let mut program = start_as_a_program(name, || {
        for _ in 0..3 {
            eprintln!("next");
            read!(_: u8);
            eprintln!("next");
            assert!(has_more());
            io::stdin().lines().next().unwrap().unwrap();
            eprintln!("next");
            read!(line: Line);
            eprintln!("{line}");
        }
    });
    let mut stdin = program.stdin.take().unwrap();
    let mut said = BufReader::new(program.stderr.take().unwrap()).lines().map(Result::unwrap);
    for [skipped, wanted] in pairs {
        for line in ["2\n", skipped, wanted] {
            assert_eq!(said.next().unwrap(), "next");
            stdin.write_all(format!("{line}\n").as_bytes()).unwrap();
        }
        assert_eq!(said.next().unwrap(), wanted);
    }
    assert!(program.wait().unwrap().success());
}

#[test]
fn blank_lines_at_the_end_are_still_read_after_has_more() {
    let said =
        as_a_program("blank_lines_at_the_end_are_still_read_after_has_more", "2\n\n \n", || {
            read!(n: usize);
            assert!(!has_more() && !has_more());
            read!(lines: [Line; n]);
            eprint!("{lines:?}");
        });
    assert_eq!(said, r#"["", " "]"#);
}

#[test]
fn has_more_leaves_a_character_that_lies_across_the_end_of_a_buffer() {
    let name = "has_more_leaves_a_character_that_lies_across_the_end_of_a_buffer";
    let said = as_a_program(name, &"語\n語語\n".repeat(20_000), || {
        let mut lines = Vec::new();
        while has_more() {
            lines.push(io::stdin().lines().next().unwrap().unwrap());
        }
        eprint!("{}", lines.chunks(2).filter(|pair| *pair == ["語", "語語"]).count());
    });
    assert_eq!(said, "20000");
}

#[test]
fn a_read_inside_another_panics_and_does_not_hang() {
    let said = as_a_program("a_read_inside_another_panics_and_does_not_hang", "1 2", || {
        read!(_: [u8; usize::from(has_more())]);
    });
    assert!(said.contains("a read! is inside another read!"), "{said}");
}
