use crate::{Legend, Pos};

/// One of the four directions, written `U`, `D`, `L` and `R`. Everything here is O(1).
///
/// `dir as usize` is its place in [`Dir::ALL`].
///
/// ```
/// use grid_utils::{Dir, Pos};
///
/// assert_eq!(Dir::Up.turn_right(), Dir::Right);
/// assert_eq!(Pos::new(4, 4) + Dir::Up, Pos::new(3, 4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dir {
    /// Towards row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

use Dir::{Down, Left, Right, Up};

impl Dir {
    /// Up, down, left, right.
    pub const ALL: [Dir; 4] = [Up, Down, Left, Right];

    /// What one step adds to a position.
    pub const fn offset(self) -> Pos {
        // A table, because a branch on random moves is mispredicted.
        const OFFSETS: &[Pos; 4] = &[
            Pos::new(-1, 0),
            Pos::new(1, 0),
            Pos::new(0, -1),
            Pos::new(0, 1),
        ];
        OFFSETS[self as usize]
    }

    /// The direction after half a turn.
    pub const fn opposite(self) -> Dir {
        [Down, Up, Right, Left][self as usize]
    }

    /// The direction after a quarter turn anticlockwise.
    pub const fn turn_left(self) -> Dir {
        [Left, Right, Down, Up][self as usize]
    }

    /// The direction after a quarter turn clockwise.
    pub const fn turn_right(self) -> Dir {
        self.turn_left().opposite()
    }
}

impl From<Dir> for Pos {
    fn from(dir: Dir) -> Pos {
        dir.offset()
    }
}

impl Legend for Dir {
    const LEGEND: &'static [(u8, Dir)] = &[(b'U', Up), (b'D', Down), (b'L', Left), (b'R', Right)];
}
