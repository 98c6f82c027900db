//! The smaller commands, each of which works on one problem. Larger commands, such as `stress` and
//! `watch`, have folders of their own.

pub mod add;
pub mod bundle;
pub mod edit;
pub mod judge;
pub mod run;
pub mod submit;
