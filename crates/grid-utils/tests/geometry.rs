//! Seeded random cases, checked against naive code on nested vectors.

use fastrand::Rng;
use grid_utils::{Dir, Grid, Pos, Rect, Size, Torus};

type Rows = Vec<Vec<u8>>;

const STEPS: [(Dir, i64, i64); 4] =
    [(Dir::Up, -1, 0), (Dir::Down, 1, 0), (Dir::Left, 0, -1), (Dir::Right, 0, 1)];

/// Calls `check` with one maze in both forms, and a position in or near it.
fn for_random_mazes(check: impl Fn(&Rows, Grid<u8>, Pos, &mut Rng)) {
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let size = Size::new(rng.usize(1..8), rng.usize(1..8));
        let row = |_| (0..size.cols).map(|_| b"...#"[rng.usize(..4)]).collect();
        let rows: Rows = (0..size.rows).map(row).collect();
        let near = Pos::new(rng.i64(-2..size.rows as i64 + 2), rng.i64(-2..size.cols as i64 + 2));
        check(&rows, Grid::from_vec(size, rows.concat()), near, rng);
    }
}

fn at(rows: &Rows, row: i64, col: i64) -> Option<&u8> {
    rows.get(usize::try_from(row).ok()?)?.get(usize::try_from(col).ok()?)
}

fn nested(grid: &Grid<u8>) -> Rows {
    grid.rows().map(<[u8]>::to_vec).collect()
}

#[test]
fn positions_add_up_part_by_part() {
    let a = Pos::new(2, -3);
    let b = Pos::new(10, 20);
    assert_eq!(
        [a + b, a - b, a * 3, -a],
        [(12, 17), (-8, -23), (6, -9), (-2, 3)].map(|(r, c)| Pos::new(r, c))
    );
    let mut moved = a;
    moved += b;
    moved -= Dir::Up;
    assert_eq!(moved, Pos::new(13, 17));
    assert_eq!(a.manhattan(b), 31);
}

#[test]
fn turns_rotate_the_offset() {
    for (index, (dir, row, col)) in STEPS.into_iter().enumerate() {
        assert_eq!((Dir::ALL[index], dir as usize), (dir, index));
        assert_eq!(dir.offset(), Pos::new(row, col));
        assert_eq!(dir.opposite().offset(), Pos::new(-row, -col));
        assert_eq!(dir.turn_right().offset(), Pos::new(col, -row));
        assert_eq!(dir.turn_left().offset(), Pos::new(-col, row));
    }
}

#[test]
fn access_never_lands_in_another_row() {
    for_random_mazes(|rows, mut grid, pos, _| {
        assert_eq!(grid.get(pos), at(rows, pos.row, pos.col));
        assert_eq!(grid.get_mut(pos).map(|cell| &*cell), at(rows, pos.row, pos.col));
        let cols = rows[0].len() as i64;
        let walls = rows.concat().into_iter().zip(0..).filter(|&(cell, _)| cell == b'#');
        let walls: Vec<_> = walls.map(|(_, i)| Pos::new(i / cols, i % cols)).collect();
        assert_eq!(grid.find_all(&b'#').collect::<Vec<_>>(), walls);
        assert_eq!(grid.find(&b'#').as_ref(), walls.first());
    });
}

#[test]
fn counts_are_right_at_every_length() {
    let mut rng = Rng::with_seed(1);
    for cols in 0..600 {
        let grid = Grid::from_fn(Size::new(1, cols), |_| rng.u8(..10) > 0);
        let set = grid.cells().iter().filter(|&&cell| cell).count();
        assert_eq!((grid.count(&true), grid.count(&false)), (set, cols - set));
    }
}

#[test]
#[should_panic(expected = "(0,3) is outside the 2 x 3 grid")]
fn a_bounds_panic_names_the_position_and_the_size() {
    Grid::filled(Size::new(2, 3), 0)[Pos::new(0, 3)] = 1;
}

#[test]
fn neighbours_are_the_cells_that_touch() {
    for_random_mazes(|_, grid, pos, _| {
        let gaps = |other: &Pos| [(other.row - pos.row).abs(), (other.col - pos.col).abs()];
        let touching: Vec<_> =
            grid.positions().filter(|other| gaps(other).into_iter().max() == Some(1)).collect();
        assert_eq!(grid.size().neighbours8(pos).collect::<Vec<_>>(), touching);
        let mut sides: Vec<_> = grid.size().neighbours4(pos).collect();
        sides.sort();
        assert!(touching.into_iter().filter(|other| gaps(other).contains(&0)).eq(sides));
    });
}

#[test]
fn rays_slides_and_paint_go_step_by_step() {
    for_random_mazes(|rows, mut grid, from, rng| {
        let (dir, down, right) = STEPS[rng.usize(..4)];
        let line = (1..).map(|k| Pos::new(from.row + k * down, from.col + k * right));
        let ray: Vec<_> = line.take_while(|pos| at(rows, pos.row, pos.col).is_some()).collect();
        assert_eq!(grid.ray(from, dir).collect::<Vec<_>>(), ray);

        let mut painted = rows.clone();
        let mut stop = None;
        for pos in ray.into_iter().take_while(|pos| at(rows, pos.row, pos.col) == Some(&b'.')) {
            (painted[pos.row as usize][pos.col as usize], stop) = (b'*', Some(pos));
        }
        assert_eq!(grid.slide(from, dir, |&cell| cell == b'.'), stop);
        if grid.get(from).is_some() {
            assert_eq!(grid.paint(from, dir, &b'.', b'*'), stop);
            assert_eq!(nested(&grid), painted);
        }
    });
}

#[test]
fn cells_are_numbered_walked_backwards_and_offset() {
    for_random_mazes(|rows, grid, _, rng| {
        let size = grid.size();
        let all = Vec::from_iter(grid.positions());
        let skipped = rng.usize(..all.len());
        let mut rest = grid.positions();
        (0..skipped).for_each(|_| _ = rest.next());
        assert!(rest.rev().eq(all[skipped..].iter().rev().copied()));
        assert!(grid.rows().rev().eq(rows.iter().rev()));
        for (number, pos) in all.iter().enumerate() {
            let (row, col) = pos.to_usize();
            assert_eq!((size.index(pos), size.position(number)), (number, *pos));
            assert_eq!([grid[pos], grid.row(row)[col]], [rows[row][col]; 2]);
            let is_edge = [0, size.rows - 1].contains(&row) || [0, size.cols - 1].contains(&col);
            assert_eq!(size.is_on_border(pos), is_edge);
            assert_eq!([(pos + (-1, 0)).row, (*pos - (pos.row, 0)).row], [pos.row - 1, 0]);
        }
    });
}

#[test]
fn turning_a_grid_moves_its_columns() {
    for_random_mazes(|rows, grid, _, _| {
        let columns: Rows =
            (0..rows[0].len()).map(|col| rows.iter().map(|row| row[col]).collect()).collect();
        assert_eq!(nested(&grid.transpose()), columns);
        let upwards: Rows =
            columns.iter().map(|column| column.iter().rev().copied().collect()).collect();
        assert_eq!(nested(&grid.rotate_right()), upwards);
        assert!(nested(&grid.rotate_left()).iter().eq(columns.iter().rev()));
    });
}

#[test]
fn a_torus_is_the_plane_tiled() {
    for_random_mazes(|_, grid, a, rng| {
        let torus = Torus::new(grid.size());
        let b = Pos::new(rng.i64(-9..9), rng.i64(-9..9));
        let (rows, cols) = (grid.size().rows as i64, grid.size().cols as i64);
        let copies = |of: Pos| {
            (-20..=20).flat_map(move |i| (-20..=20).map(move |j| of + Pos::new(i * rows, j * cols)))
        };
        assert_eq!(copies(a + b).find(|&pos| grid.get(pos).is_some()), Some(torus.step(a, b)));
        assert_eq!(copies(b).map(|copy| a.manhattan(copy)).min(), Some(torus.distance(a, b)));
    });
}

#[test]
fn margins_are_the_blank_lines_at_each_side() {
    for_random_mazes(|rows, grid, pos, _| {
        let Some(rect) = Rect::bounding(grid.positions().filter(|&pos| grid[pos] == b'#')) else {
            return assert!(!rows.concat().contains(&b'#'));
        };
        let ends = |lines: &Rows| {
            let blank = |line: &&Vec<u8>| !line.contains(&b'#');
            (lines.iter().take_while(blank).count(), lines.iter().rev().take_while(blank).count())
        };
        let ((top, bottom), (left, right)) = (ends(rows), ends(&nested(&grid.transpose())));
        assert_eq!(rect.margins(grid.size()), [top, bottom, left, right]);
        let size = Size::new(rows.len() - top - bottom, rows[0].len() - left - right);
        let corner = Pos::new(top as i64, left as i64);
        assert_eq!((rect.top_left(), rect.size()), (corner, size));
        assert_eq!(size.positions().next_back(), Some(rect.bottom_right() - corner));
        assert_eq!(rect.contains(pos), size.positions().any(|offset| corner + offset == pos));
    });
}

#[test]
fn rows_and_columns_are_those_of_nested_vectors() {
    for (height, width) in (0..4).flat_map(|height| (0..4).map(move |width| (height, width))) {
        let mut nested = vec![vec![0; width]; height];
        let mut grid = Grid::filled(Size::new(height, width), 0);
        assert_eq!((grid.height(), grid.width(), grid.rows_mut().len()), (height, width, height));
        for (row, col) in grid.positions().map(Pos::to_usize) {
            nested[row][col] = 10 * row + col;
            grid[row][col] = 10 * row;
            grid.row_mut(row)[col] += col;
            assert_eq!(grid[row], nested[row]);
            let is_on_border = row == 0 || col == 0 || row == height - 1 || col == width - 1;
            assert_eq!(grid.is_on_border((row, col)), is_on_border);
        }
        grid.rows_mut().rev().take(2).for_each(|row| row.reverse());
        nested.iter_mut().rev().take(2).for_each(|row| row.reverse());
        assert!(grid.rows().eq(&nested));

        assert_eq!(grid.columns().len(), width);
        for (col, column) in grid.columns().enumerate().rev() {
            assert!(column.rev().eq(nested.iter().rev().map(|row| &row[col])));
        }
    }
}

#[test]
fn a_grid_can_change_while_its_neighbours_are_listed() {
    let mut grid = Grid::filled(Size::new(2, 3), 0);
    for pos in grid.neighbours8(Pos::new(0, 1)) {
        grid[pos] += 1;
    }
    for pos in grid.neighbours4((0, 0)) {
        grid[pos] += 10;
    }
    assert_eq!(grid, Grid::from_rows([[1, 10, 1], [11, 1, 1]]));
}

#[test]
fn a_count_may_be_more_than_a_byte_holds() {
    assert_eq!(Grid::filled(Size::new(40, 25), 7).count(&7), 1000);
}
