//! The forms that `read!` has, and what it leaves of standard input.

use fastrand::Rng;
use grid_utils::*;
use std::io::{self, BufReader, Write};
use std::process::{Command, Stdio};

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
        let digits: String = (0..rng.usize(..22)).map(|_| rng.digit(10)).collect();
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
        agree!(i32, i64, u32, u64, usize);
    }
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

/// Runs this test again, where `program` reads the text as standard input, and returns its stderr.
fn as_a_program(name: &str, text: &str, program: fn()) -> String {
    if std::env::var_os("AS_A_PROGRAM").is_some() {
        program();
        std::process::exit(0);
    }
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args([name, "--exact", "--nocapture"]).env("AS_A_PROGRAM", "1");
    let mut test =
        test.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    test.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    String::from_utf8(test.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn other_readers_find_exactly_the_rest() {
    let text = format!("5000\n{}end of line\n8\n9 10\n", "1234 ".repeat(5000));
    let said = as_a_program("other_readers_find_exactly_the_rest", &text, || {
        read!(numbers: [i64]);
        assert!(has_more());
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
fn a_read_inside_another_panics_and_does_not_hang() {
    let said = as_a_program("a_read_inside_another_panics_and_does_not_hang", "1 2", || {
        read!(_: [u8; usize::from(has_more())]);
    });
    assert!(said.contains("a read! is inside another read!"), "{said}");
}

#[test]
fn lists_tuples_and_tables_print_as_they_look() {
    use grid_utils::__private::{Shown as _, Value};
    macro_rules! printed {
        ($value:expr) => {{
            let mut bytes = Vec::new();
            Value(&$value).printable().print(&mut bytes);
            String::from_utf8(bytes).unwrap()
        }};
    }
    assert_eq!(printed!(vec![vec![1, 2], vec![3]]), "1 2\n3");
    assert_eq!(printed!(Grid::filled(Size::new(2, 2), 65)), "65 65\n65 65");
    assert_eq!(printed!([[0.5, 1.5], [2.5, 3.5]]), "0.5 1.5\n2.5 3.5");
    assert_eq!(printed!((1, "a", Fixed(0.5, 2), vec![Dir::Up, Dir::Left])), "1 a 0.50 U L");
    assert_eq!(printed!(&vec![(1, 'a'), (2, 'b')]), "1 a\n2 b");

    let size = Size::new(1, 2);
    let mut walk = size
        .search_states(|(pos, _): (Pos, bool), next| next.to((pos + (0, 1), true), pos.col == 0));
    let table = walk.distances([(Pos::ORIGIN, false)]).table();
    assert!(table.contains("false):\n0 -\nas (") && table.ends_with("true):\n- 1"), "{table}");
    assert_eq!(
        search_states(|n: u8, next| next.to(10, n < 10)).distances([9]).table(),
        " 9 0\n10 1"
    );
    assert_eq!(Grid::from_rows([[true], [false]]).table(), " true\nfalse");
}
