//! Files in and out. They are read in this browser and go no further than its worker. Reading them, storing them and
//! listing them is the business of the page's script, which loads with the first one.

mod intake;
mod menu;
mod pictures;

pub use self::intake::Intake;
pub use self::menu::FilesMenu;
