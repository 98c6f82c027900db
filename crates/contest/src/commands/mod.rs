//! The commands that take one problem through the steps. Larger ones have folders of their own.

pub mod add;
pub mod bundle;
pub mod edit;
pub mod judge;
pub mod run;
pub mod submit;
