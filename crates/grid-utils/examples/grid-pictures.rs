//! Pictures without sizes, parted by blank lines, whose rows may hold spaces. Prints the rows, the
//! columns and the number of `#` in the first column of each. Line breaks matter, so this uses `read!`.

use grid_utils::{has_more, read, Picture};

fn main() {
    while has_more() {
        read!(picture: Picture<u8>);
        let marks = picture.rows().filter(|row| row[0] == b'#').count();
        println!("{} {} {marks}", picture.height(), picture.width());
    }
}
