//! How each kind of value looks when it is printed.

use grid_utils::*;
use insta::assert_snapshot;
use std::collections::{BTreeSet, VecDeque};
use std::net::Ipv4Addr;

/// Stands in for an `Output`.
#[derive(Default)]
struct Page(Vec<u8>);

impl Page {
    fn put(&mut self, value: impl Print) -> &mut Page {
        value.print(&mut self.0);
        self
    }
}

/// What `outln!` prints for each value, between bars that show where it starts and ends.
macro_rules! printed {
    ($($value:expr),+ $(,)?) => {{
        let mut page = Page::default();
        $(outln!(page, "|", $value, "|");)+
        String::from_utf8(page.0).unwrap()
    }};
}

#[test]
fn a_single_value_prints_as_it_displays() {
    assert_snapshot!(printed!(Ipv4Addr::LOCALHOST, u128::MAX > 0, Fixed(2.0 / 3.0, 3)), @r"
    |127.0.0.1|
    |true|
    |0.667|
    ");
}

#[test]
fn a_list_or_a_tuple_prints_on_one_line() {
    let list = vec![1, -2];
    let text = printed!(
        list,
        &list[1..],
        [0.5, 2.0],
        Fixed(&[0.25, 1.0], 2),
        vec![Dir::Up, Dir::Left],
        Vec::<u8>::new(),
        BTreeSet::from([2, 1]),
        (1, "a", Fixed(0.5, 2), vec![Dir::Up, Dir::Left]),
        (&mut vec![1, 2], &mut [0.5], &BTreeSet::from([Dir::Up])),
    );
    assert_snapshot!(text, @r"
    |1 -2|
    |-2|
    |0.5 2|
    |0.25 1.00|
    |U L|
    ||
    |1 2|
    |1 a 0.50 U L|
    |1 2 0.5 U|
    ");
}

#[test]
fn a_list_of_lists_or_a_grid_prints_as_rows() {
    let text = printed!(
        vec![vec![1, 2], vec![3]],
        [[0.5, 1.5], [2.5, 3.5]],
        &vec![(1, 'a'), (2, 'b')],
        VecDeque::from([(0.5, 1), (1.5, 2)]),
        [(1, [2, 3]), (4, [5, 6])],
        Grid::filled(Size::new(2, 2), 65),
        Grid::from_rows([[1i64, 20], [3, 4]]),
        Grid::from_rows([['a', 'b']]),
    );
    assert_snapshot!(text, @r"
    |1 2
    3|
    |0.5 1.5
    2.5 3.5|
    |1 a
    2 b|
    |0.5 1
    1.5 2|
    |1 2 3
    4 5 6|
    |65 65
    65 65|
    |1 20
    3 4|
    |ab|
    ");
}

#[test]
fn a_table_lines_up_its_columns() {
    let mut walk = Size::new(1, 2)
        .search_states(|(pos, _): (Pos, bool), next| next.to((pos + (0, 1), true), pos.col == 0));
    let text = printed!(
        walk.distances([(Pos::ORIGIN, false)]).table(),
        search_states(|n: u8, next| next.to(10, n < 10)).distances([9]).table(),
        Grid::from_rows([[true], [false]]).table(),
    );
    assert_snapshot!(text, @r"
    |as (Pos { row: 0, col: 0 }, false):
    0 -
    as (Pos { row: 0, col: 1 }, true):
    - 1|
    | 9 0
    10 1|
    | true
    false|
    ");
}
