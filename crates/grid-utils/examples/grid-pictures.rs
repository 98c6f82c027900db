//! Pictures without sizes, separated by blank lines, whose rows may hold spaces. For each, prints
//! its height, its width and the number of `#` in its first column. Line breaks matter, so this
//! uses `read!`.

use grid_utils::{has_more, read, Picture};

fn main() {
    while has_more() {
        read!(picture: Picture<u8>);
        let marks = picture.rows().filter(|row| row[0] == b'#').count();
        println!("{} {} {marks}", picture.height(), picture.width());
    }
}
