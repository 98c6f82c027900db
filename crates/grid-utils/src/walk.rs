//! Moving over a grid: neighbours, rays and slides.

use crate::{Dir, Grid, Offset, Place, Pos, Size};

impl Size {
    /// Those of [`Pos::neighbours4`] that are inside. O(1).
    pub fn neighbours4(self, pos: Pos) -> impl Iterator<Item = Pos> {
        let all = IntoIterator::into_iter(pos.neighbours4());
        all.filter(move |&next| self.contains(next))
    }

    /// Those of [`Pos::neighbours8`] that are inside. O(1).
    pub fn neighbours8(self, pos: Pos) -> impl Iterator<Item = Pos> {
        let all = IntoIterator::into_iter(pos.neighbours8());
        all.filter(move |&next| self.contains(next))
    }
}

impl<T> Grid<T> {
    /// The cells that share a side with this one, in the order of [`Dir::ALL`]. The iterator does not
    /// borrow the grid, so the loop can change it. O(1).
    #[inline(always)]
    pub fn neighbours4(&self, place: impl Place) -> impl Iterator<Item = Pos> + 'static {
        self.size().neighbours4(place.into())
    }

    /// As [`Grid::neighbours4`], for the cells that share a side or a corner, in reading order.
    #[inline(always)]
    pub fn neighbours8(&self, place: impl Place) -> impl Iterator<Item = Pos> + 'static {
        self.size().neighbours8(place.into())
    }

    /// The positions `from + step`, `from + 2 * step`, … up to the edge. `step` is a
    /// [`Dir`] or any offset. The ray does not borrow the grid. O(1) each.
    ///
    /// ```
    /// use grid_utils::{Grid, Pos, Size};
    ///
    /// let mut board = Grid::filled(Size::new(3, 3), '.');
    /// for pos in board.ray(Pos::ORIGIN, Pos::new(1, 1)) {
    ///     board[pos] = '*';
    /// }
    /// assert_eq!(board.to_string(), "...\n.*.\n..*");
    /// ```
    ///
    /// # Panics
    /// If `step` is zero.
    pub fn ray(&self, from: Pos, step: impl Offset) -> Ray {
        let step = step.to_pos();
        assert!(step != Pos::ORIGIN, "a ray's step is zero");
        Ray { size: self.size(), at: from, step }
    }

    /// Where a slide along [`Grid::ray`] stops: before the edge or the first cell that is not
    /// `open`. `None` if it cannot move. O(steps). Panics as `ray`.
    ///
    /// ```
    /// use grid_utils::{Dir, Grid, Pos, Size};
    ///
    /// let ice = Grid::from_vec(Size::new(1, 5), "...#.".chars().collect());
    /// assert_eq!(ice.slide(Pos::ORIGIN, Dir::Right, |&c| c == '.'), Some(Pos::new(0, 2)));
    /// ```
    pub fn slide(
        &self,
        from: Pos,
        step: impl Offset,
        mut open: impl FnMut(&T) -> bool,
    ) -> Option<Pos> {
        let path = self.ray(from, step).take_while(|&pos| open(&self[pos]));
        path.last()
    }

    /// Slides over the cells that equal `open`, turns each into `trail`, and returns where it
    /// stops, or `None` if it cannot move. The cell at `from` is left as it is. O(steps).
    ///
    /// ```
    /// use grid_utils::{Dir, Grid, Pos, Size};
    ///
    /// let mut ice = Grid::from_vec(Size::new(1, 5), "S..#.".chars().collect());
    /// assert_eq!(ice.paint(Pos::ORIGIN, Dir::Right, &'.', '*'), Some(Pos::new(0, 2)));
    /// assert_eq!(ice.to_string(), "S**#.");
    /// ```
    ///
    /// # Panics
    /// If `from` is outside the grid.
    #[inline]
    #[track_caller]
    pub fn paint(&mut self, from: Pos, dir: Dir, open: &T, trail: T) -> Option<Pos>
    where
        T: PartialEq + Clone,
    {
        let size = self.size();
        let step = dir.offset();
        let cells = self.cells_mut();
        let start = size.index(from) as i64;
        let Pos { row, col } = from;
        let (rows, cols) = (size.rows as i64, size.cols as i64);
        // Look-up tables avoid a branch on the direction, which the processor cannot predict.
        // `stride` is one step in `cells`, and `room` is the number of steps to the edge.
        let stride = [-cols, cols, -1, 1][dir as usize];
        let room = [row, rows - 1 - row, col, cols - 1 - col][dir as usize];
        let mut index = start + stride;
        let mut length = 0;
        while length < room && cells[index as usize] == *open {
            cells[index as usize] = trail.clone();
            index += stride;
            length += 1;
        }
        (length > 0).then(|| from + step * length)
    }
}

/// The iterator of [`Grid::ray`].
#[derive(Clone, Debug)]
pub struct Ray {
    size: Size,
    at: Pos,
    step: Pos,
}

impl Iterator for Ray {
    type Item = Pos;

    fn next(&mut self) -> Option<Pos> {
        let next = self.at + self.step;
        if !self.size.contains(next) {
            return None;
        }
        self.at = next;
        Some(next)
    }
}
