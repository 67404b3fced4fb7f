//! The work that runs beside the requests.
pub mod backups;
pub mod damage;
pub mod housekeeping;
pub mod scheduler;
pub mod sharing;
