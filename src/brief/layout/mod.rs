//! Where the criteria stand: from Markdown to the entries of the definition of done.
//!
//! [`regions`] cuts the text at XML-like tags, [`blocks`] flattens each region's
//! Markdown, and [`outline`] walks the blocks and makes an [`entry`] of each criterion,
//! asking [`scopes`] what the headings above it say.
//! Nothing here recurses, so nesting of any depth is safe.

pub mod blocks;
pub mod entry;
pub mod outline;
pub mod prose;
mod regions;
mod scopes;
pub mod table;
pub mod topic;
